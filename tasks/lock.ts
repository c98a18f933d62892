import { existsSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { z } from 'zod';
import { InputError } from '../dags/input-error.js';
import { readText } from './text-file.js';

export const LOCK_FILE = 'pawl.lock.json';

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
  const text = await readText(path);
  try {
    const { digest, units } = lockFile.parse(JSON.parse(text));
    return { digest, tests: new Map(units.map(({ id, tests }) => [id, tests])) };
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    const fault = issue ? `${issue.path.join('.')}: ${issue.message}` : (error as Error).message;
    throw new InputError(`${path}: ${fault}. Write it again with \`pawl check\`.`);
  }
}

export async function writeLock(path: string, { digest, tests }: Lock): Promise<void> {
  const units = [...tests].map(([id, tests]) => ({ id, tests: tests.toSorted() }));
  const draft = `${path}.${process.pid}.tmp`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(draft, `${JSON.stringify({ format: 1, digest, units }, null, 2)}\n`);
  await rename(draft, path);
}
