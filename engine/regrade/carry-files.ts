import { link, mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import { FolderStorage } from '../../store/storage.js';
import type { RunFolder } from '../../traces/run-folder.js';

const COPIES_AT_ONCE = 16;
const REWRITTEN = /^(trace\.jsonl|result\.json)$/;
const VERDICT_LOG = /^logs\/(checkpoint-\d+|end-state)\//;

/**
 * All of them, so every tree that an event names comes too: a worker's, a rolled-back one and a replayed turn.
 * A blob never changes, so two runs can share its bytes. One that is on another disk or in a bucket is copied.
 */
export async function carryBlobs(old: RunFolder, run: RunFolder): Promise<void> {
  await pLimit(COPIES_AT_ONCE).map(await keysUnder(old, 'blobs'), async (key) => {
    if (await run.store.files.has(key)) return;
    const path = join(run.path, key);
    await mkdir(dirname(path), { recursive: true });
    await link(join(old.path, key), path).catch(() => copy(old, run, key));
  });
}

/** The rounds' files and the trajectory, and the tests' logs too if their verdicts stand. */
export async function carryTrialFiles(
  old: RunFolder,
  run: RunFolder,
  trial: string,
  { verdicts }: { verdicts: boolean },
): Promise<void> {
  for (const key of await keysUnder(old, trial)) {
    const name = key.slice(trial.length + 1);
    if (!REWRITTEN.test(name) && (verdicts || !VERDICT_LOG.test(name))) await copy(old, run, key);
  }
}

function copy(old: RunFolder, run: RunFolder, key: string): Promise<void> {
  return new FolderStorage(run.path).fetch(key, old.store.files);
}

/** Whoever can write to a bucket can give an object any name. */
async function keysUnder({ store }: RunFolder, folder: string): Promise<string[]> {
  return (await store.files.list(`${folder}/`)).filter((key) => !key.split('/').includes('..'));
}
