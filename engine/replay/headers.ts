import { basename } from 'node:path';
import pLimit from 'p-limit';
import { roundLimit } from '../../dags/loops.js';
import { InputError } from '../../dags/input-error.js';
import type { Store } from '../../store/store.js';
import type { Tree } from '../../store/tree.js';
import type { EventOf } from '../../traces/events.js';
import type { TrialSettings } from '../../traces/settings.js';
import type { Recording, Turn } from './recorded-run.js';

const COPIES_AT_ONCE = 8;

type ReplayHeader = NonNullable<EventOf<'started'>['replay']>;

/** A static trial is set beside live ones by the feedback and the budget of rounds that it was recorded with. */
export function recordedSettings({ trials }: Recording, task: string): Pick<TrialSettings, 'feedback' | 'rounds'> {
  const { settings } = trials.get(task)![0]!.header;
  return { feedback: settings.feedback, rounds: roundLimit(settings) };
}

/** By task, a header for each recorded trial that these attempts use. Their trees are copied into the store. */
export async function replayHeaders(
  { run, trials }: Recording,
  tasks: string[],
  attempts: number,
  store: Store,
): Promise<Map<string, ReplayHeader[]>> {
  const copied = new Set<string>();
  const copyBlob = async (blob: string): Promise<void> => {
    const bytes = await run.store.blobs.get(blob).catch(() => null);
    if (!bytes || (await store.blobs.put(bytes)) !== blob)
      throw new InputError(`--replay ${run.path}: its blob ${blob} is missing or damaged. Restore its blobs/ folder.`);
  };
  const copyTurn = async (turn: Turn): Promise<Turn> => {
    const tree = await run.store.trees.load(turn.tree);
    const fresh = [...new Set(blobsIn(tree))].filter((blob) => !copied.has(blob));
    await pLimit(COPIES_AT_ONCE).map(fresh, copyBlob);
    for (const blob of fresh) copied.add(blob);
    return { ...turn, tree: await store.trees.save(tree) };
  };

  const headers = new Map(tasks.map((task) => [task, [] as ReplayHeader[]]));
  for (const [task, own] of headers) {
    for (const { header, turns } of trials.get(task)!.slice(0, attempts)) {
      const { agent, model } = header.settings;
      own.push({ run: basename(run.path), agent, model, turns: await pLimit(1).map(turns, copyTurn) });
    }
  }
  return headers;
}

function blobsIn(root: Tree): string[] {
  const [blobs, folders] = [[] as string[], [root]];
  for (const { entries } of folders) {
    for (const node of entries.values()) {
      if (node.kind === 'file') blobs.push(node.blob);
      else if (node.kind === 'folder') folders.push(node);
    }
  }
  return blobs;
}
