import { existsSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { z } from 'zod';
import { InputError } from '../dags/input-error.js';
import { readJsonObject } from './json-file.js';
import { checked } from './json.js';
import { quote } from './wording.js';

export const LOCK_FILE = 'pawl.lock.json';
const FIX = 'Write it again with `pawl check`.';

/** Each tested unit's tests, as they pass on gold, for the task that has this digest. */
export interface Lock {
  digest: string;
  tests: Map<string, string[]>;
}

const lockFile = z.object({
  format: z.literal(1),
  digest: z.string(),
  units: z.array(z.object({ id: z.string(), tests: z.array(z.string()).min(1) })),
});

export async function readLock(path: string): Promise<Lock | null> {
  if (!existsSync(path)) return null;
  const { digest, units } = checked(lockFile, await readJsonObject(path, FIX), path, FIX);
  const tests = new Map<string, string[]>();
  for (const unit of units) {
    if (tests.has(unit.id)) throw new InputError(`${path}: the unit ${quote(unit.id)} is listed twice. ${FIX}`);
    tests.set(unit.id, unit.tests);
  }
  return { digest, tests };
}

export async function writeLock(path: string, { digest, tests }: Lock): Promise<void> {
  const units = [...tests].map(([id, tests]) => ({ id, tests: tests.toSorted() }));
  const draft = `${path}.${process.pid}.tmp`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(draft, `${JSON.stringify({ format: 1, digest, units }, null, 2)}\n`);
  await rename(draft, path);
}
