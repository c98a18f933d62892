// What the rows share. A row is an async generator that takes an empty folder, and yields
// `{ work, pawl, baseline, result, target, met }`: five texts, and whether the target is met, if there is one.
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';

export const inRepository = (path) => join(import.meta.dirname, '..', path);
export const PAWL = inRepository('bin/pawl.js');

/** This machine lacks something that a row needs. */
export class Unavailable extends Error {}

export async function withFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), 'pawl-bench-'));
  try {
    return await work(folder);
  } finally {
    await execa`rm -rf ${folder}`;
  }
}

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** Plays a run to its end. It throws unless every trial is resolved, so that no failure passes for speed. */
export async function resolvedRun(task, out, flags, options = {}) {
  const args = [PAWL, 'run', task, '--out', out, '--json', '--fail-under', '1', ...flags];
  const { durationMs, stdout } = await execa('node', args, options);
  return { ms: durationMs, trials: JSON.parse(stdout).trials };
}

export function traceOf(out, task) {
  const lines = readFileSync(join(out, 'trials', task, '1/trace.jsonl'), 'utf8').split('\n');
  return lines.slice(0, -1).map((line) => JSON.parse(line));
}

export const msBetween = (first, last) => Date.parse(last.at) - Date.parse(first.at);

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** Gives whole numbers below a limit, the same ones every time. */
export function seeded(state = 1) {
  return (limit) => (state = (state * 48271) % 2147483647) % limit;
}

export const seconds = (ms) => `${(ms / 1000).toFixed(ms < 10_000 ? 2 : 1)} s`;
export const megabytes = (bytes) => `${Math.round(bytes / 1e6)} MB`;
export const times = (ratio) => `${ratio.toFixed(ratio < 10 ? 2 : 1)}×`;
