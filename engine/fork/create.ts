import { randomUUID } from 'node:crypto';
import prettyMs from 'pretty-ms';
import { requirementsOf } from '../../agents/workspace-contract.js';
import { roundLimit } from '../../dags/loops.js';
import { contentOf } from '../../store/manifests.js';
import type { StoredTask } from '../../tasks/stored.js';
import { bodyOf, FORMAT, type EventBody } from '../../traces/events.js';
import { trialAddress, type RunFolder } from '../../traces/run-folder.js';
import { openToRead } from '../folders/open-to-read.js';
import { hasRunFile, readRunFile, writeRunFile } from '../folders/run-file.js';
import { claimFolder } from '../folders/run-folder-name.js';
import { runFolders } from '../folders/run-folders.js';
import { readFlags, type Flags } from '../options/run-options.js';
import { carryBlobs } from '../regrade/carry-files.js';
import { BUILT_IN, requireSameParts } from '../run/parts.js';
import { counted } from '../text.js';
import { readOrigin, type ForkPoint, type Origin } from './origin.js';
import { forkSettings } from './settings.js';

/** Makes a run whose trials begin at a checkpoint of another. It needs the original no more, and only reads it. */
export async function createFork(
  path: string,
  point: ForkPoint,
  flags: Flags,
  warn: (text: string) => void,
): Promise<RunFolder> {
  const given = readFlags(flags);
  const origin = await readOrigin(await openToRead(path), point);
  const { run: old, header, fork } = origin;
  await requireSameParts(old, BUILT_IN, 'No command has those, so it cannot be forked.');
  const task = await old.store.blobs.getJson<StoredTask>(header.task.stored!);
  const { taskFolders = [], env: typed = header.settings.env } = hasRunFile(old) ? await readRunFile(old) : {};
  const { settings, options, env } = await forkSettings(origin, { task, env: typed }, given, warn);

  const run = await runFolders.create(claimFolder(options.out, `fork-${settings.agent}`, [old.path]));
  await carryBlobs(old, run);
  const unclaimed = requirementsOf(task).length - fork.claims.length;
  for (let attempt = 1; attempt <= options.attempts; attempt++) {
    const address = trialAddress(task.id, attempt);
    const started = { type: 'started', format: FORMAT, task: header.task, isolated: header.isolated } as const;
    await run
      .trace(address)
      .append(0, [
        { ...started, attempt, settings, unclaimed, fork },
        ...(await inheritedEvents(origin, run, address)),
      ]);
    run.release(address);
  }
  await writeRunFile(run, {
    ...{ format: FORMAT, id: randomUUID(), temporal: options.temporal, concurrency: options.concurrency, env },
    ...{ failUnder: options.failUnder ?? null, maxRunCost: options.maxRunCost ?? null },
    // The original holds the hidden tests and the later work, so no sandbox may see it.
    taskFolders: [...taskFolders, old.path],
  });
  const rounds = roundLimit(settings) === 0 ? 'any number of rounds' : counted(roundLimit(settings), 'round');
  warn(
    `Forking ${task.id} at checkpoint ${fork.checkpoint}, with ${counted(fork.claims.length, 'claim')}. ${settings.agent} gets ${rounds} and ${prettyMs(settings.agentTimeMs, { unitCount: 2 })}.`,
  );
  return run;
}

/** The checkpoints that lead to the fork, which give its ledger the same releases and obligations. */
async function inheritedEvents(
  { run: old, line, restorePoint, notes }: Origin,
  run: RunFolder,
  address: string,
): Promise<EventBody[]> {
  const copyLog = async (log: string | undefined): Promise<string | undefined> => {
    const bytes = log === undefined ? null : await old.store.files.readIfThere(log);
    if (!bytes) return undefined;
    const key = `${address}/logs/original/${log!.replace(/^.*?\/logs\//, '').replaceAll('../', '')}`;
    await run.store.files.write(key, bytes);
    return key;
  };
  const events: EventBody[] = [];
  for (const [number, { tree, settled, units, retired, protectedChanges, upstream, changedFiles }] of line.entries()) {
    const content = contentOf(await run.store.trees.load(tree));
    const point = number === line.length - 1 ? restorePoint : undefined;
    const changes = await Promise.all(units.map(async (change) => ({ ...change, log: await copyLog(change.log) })));
    events.push({ type: 'snapshot', trigger: settled ? 'start' : 'timed', tree, content, restorePoint: point });
    const order = { checkpoint: number, parent: number > 0 ? number - 1 : null, snapshot: events.length };
    events.push({ type: 'checkpoint', ...order, units: changes, retired, protectedChanges, upstream, changedFiles });
  }
  return [...events, ...notes.map(bodyOf)];
}
