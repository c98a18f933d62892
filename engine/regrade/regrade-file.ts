import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { readText } from '../../tasks/text-file.js';
import { FORMAT } from '../../traces/events.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { parseOwnFile } from '../folders/own-file.js';
import { hasRunFile, readRunFile } from '../folders/run-file.js';

/** It marks a run folder as a regrade, and says where that came from. */
const NAME = 'regrade.json';

const regradeFile = z.object({ taskFolders: z.array(z.string()) });

export function isRegrade(run: RunFolder): boolean {
  return existsSync(join(run.path, NAME));
}

export function writeRegradeFile(run: RunFolder, from: RunFolder, taskFolders: string[]): Promise<void> {
  return run.writeJson(NAME, { format: FORMAT, from: from.path, taskFolders });
}

/** Where the tasks of a run or of a regrade were when it began. */
export async function taskFoldersOf(run: RunFolder): Promise<string[]> {
  if (!isRegrade(run)) return hasRunFile(run) ? (await readRunFile(run)).taskFolders : [];
  const path = join(run.path, NAME);
  return parseOwnFile(regradeFile, await readText(path), path).taskFolders;
}
