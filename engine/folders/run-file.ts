import { existsSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../dags/input-error.js';
import { readText } from '../../tasks/text-file.js';
import { FORMAT } from '../../traces/events.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { parseOwnFile } from './own-file.js';

const NAME = 'run.json';

const ownPart = z.object({ kind: z.enum(['agent', 'sandbox', 'reader']), name: z.string() });
export type OwnPart = z.infer<typeof ownPart>;

/** What `resume` needs beside the traces. */
const runFile = z.object({
  format: z.literal(FORMAT),
  /** Names its workflow. */
  id: z.string(),
  /** The address of its Temporal server, unless it has an embedded one. */
  temporal: z.string().optional(),
  fleet: z.object({ timeoutMs: z.number(), anyTester: z.boolean() }).optional(),
  concurrency: z.int().positive(),
  failUnder: z.number().nullable(),
  maxRunCost: z.number().nullable(),
  taskFolders: z.array(z.string()),
  /** Each `--env` as it was typed. */
  env: z.array(z.string()),
  /** What its user gave the library, which no command has. */
  ownParts: z.array(ownPart).optional(),
});

export type RunFile = z.infer<typeof runFile>;

export async function writeRunFile(run: RunFolder, content: RunFile): Promise<void> {
  const [path, text] = [join(run.path, NAME), `${JSON.stringify(content, null, 2)}\n`];
  // Workers read it from the store.
  if (run.location) await run.store.files.write(NAME, text);
  // `--env NAME=VALUE` may hold a secret.
  writeFileSync(`${path}.tmp`, text, { mode: 0o600 });
  renameSync(`${path}.tmp`, path);
}

export function hasRunFile(run: RunFolder): boolean {
  return existsSync(join(run.path, NAME));
}

export async function readRunFile(run: RunFolder): Promise<RunFile> {
  const path = join(run.path, NAME);
  if (!hasRunFile(run))
    throw new InputError(
      `${path}: it is missing, so this run never began, or is a regrade by an older Pawl. Start it again, into a new folder.`,
    );
  return parseOwnFile(runFile, await readText(path), path);
}

export async function readStoredRunFile(run: RunFolder): Promise<RunFile> {
  return parseOwnFile(runFile, (await run.store.files.read(NAME)).toString(), `${run.location}/${NAME}`);
}

/** A bare name takes its value from Pawl's own environment, and that value is never stored. */
export function variableValues(typed: readonly string[]): Record<string, string> {
  return Object.fromEntries(
    typed.map((entry) => {
      const [name = '', ...rest] = entry.split('=');
      const value = rest.length > 0 ? rest.join('=') : process.env[name];
      if (value === undefined)
        throw new InputError(`--env: ${name} is not set here. Export it, or write ${name}=VALUE.`);
      return [name, value];
    }),
  );
}

export function workflowIdOf({ id }: RunFile): string {
  return `pawl-${id}`;
}
