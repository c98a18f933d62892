import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { FolderStorage } from '../../store/storage.js';
import { readText } from '../../tasks/text-file.js';
import { FORMAT } from '../../traces/events.js';
import { parseOwnFile } from '../folders/own-file.js';

const NAME = 'experiment.json';

const experimentFile = z.object({
  format: z.literal(FORMAT),
  /** Its run folders, in the order in which they are run. */
  cells: z.array(z.string().regex(/^\d[\w.+-]*$/)).min(1),
  /** For all the cells together. */
  maxRunCost: z.number().nullable(),
});

export type Experiment = z.infer<typeof experimentFile> & { path: string };

export function isExperiment(path: string): boolean {
  return existsSync(join(path, NAME));
}

export async function readExperiment(path: string): Promise<Experiment> {
  const file = join(path, NAME);
  return { ...parseOwnFile(experimentFile, await readText(file), file), path };
}

export function writeExperiment({ path, ...content }: Experiment): Promise<void> {
  return writeJsonIn(path, NAME, content);
}

export function writeJsonIn(folder: string, name: string, value: unknown): Promise<void> {
  return new FolderStorage(folder).write(name, `${JSON.stringify(value, null, 2)}\n`);
}

export function cellFolders({ path, cells }: Experiment): string[] {
  return cells.map((cell) => join(path, cell));
}
