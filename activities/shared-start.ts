import type { RunFolder } from '../traces/run-folder.js';
import type { Entry } from './entries.js';
import type { CheckpointOrder } from './grader.js';
import type { Site } from './site.js';

/** Attempts at one task begin alike. So on each worker one of them runs `setup` and tests checkpoint 0 for the rest. */

const done = new WeakMap<RunFolder, Map<string, Promise<unknown>>>();

export async function preparedOnce(site: Site, prepare: () => Promise<Entry[]>): Promise<Entry[]> {
  const { task, provider, record, settings, layer } = site;
  // Without isolation `setup` sees its trial's own paths, and may record them.
  if (task.harbor || (task.setup && !provider.isolates)) return prepare();
  const key = `prepared ${record.header.task.stored} ${JSON.stringify(settings)}`;
  const first = await once(site, key, async () => ({ entries: await prepare(), layer }));
  const needsLayer = task.setup && provider.layers && first.layer !== layer;
  // The first attempt's layer goes when that attempt ends.
  return needsLayer && !(await provider.layers.copy(first.layer, layer)) ? prepare() : first.entries;
}

export async function testedOnce<Tested extends { entries: Entry[] }>(
  site: Site,
  order: CheckpointOrder,
  test: () => Promise<Tested>,
): Promise<Tested> {
  const { task, record } = site;
  if (order.checkpoint > 0 || task.harbor || task.prd) return test();
  // The workspace's times are those of its preparation, so only attempts that shared one have the same tree.
  const first = await once(site, `tested ${record.header.task.stored} ${record.prepared!.workspace}`, test);
  return { ...first, entries: first.entries.map((entry) => ({ ...entry, ...order })) };
}

/** For work whose answer is the same for every attempt at the task. A run has one environment. */
export function oncePerTask<Value>(site: Site, name: string, work: () => Promise<Value>): Promise<Value> {
  return once(site, `${name} ${site.record.header.task.stored}`, work);
}

/** A failure is not shared: those that waited for it try for themselves. */
async function once<Value>(site: Site, key: string, work: () => Promise<Value>): Promise<Value> {
  const { run } = site.deps;
  const known = done.get(run) ?? new Map<string, Promise<unknown>>();
  done.set(run, known);
  const earlier = known.get(key) as Promise<Value> | undefined;
  if (earlier) return earlier.catch(() => once(site, key, work));
  const own = work();
  known.set(key, own);
  own.catch(() => known.delete(key));
  return own;
}
