import { basename, resolve } from 'node:path';
import { compareRuns, type Comparison } from '../../traces/comparison.js';
import { RunFolder } from '../../traces/run-folder.js';
import { cellFolders, isExperiment, readExperiment } from '../experiment/folder.js';
import { printJson, warn } from '../terminal/print.js';
import { FORMATS } from './formats.js';

export type Format = keyof typeof FORMATS | 'json';

/** An experiment's folder stands for its cells. */
export async function compareFolders(named: string[]): Promise<Comparison> {
  const paths: string[] = [];
  for (const path of named) paths.push(...(isExperiment(path) ? cellFolders(await readExperiment(path)) : [path]));
  const short = paths.map((path) => basename(resolve(path)));
  const names = new Set(short).size === paths.length ? short : paths;
  return compareRuns(paths.map((path, index) => [names[index]!, RunFolder.existing(path)]));
}

export function printComparison(comparison: Comparison, format: Format): void {
  if (format === 'json') printJson(comparison);
  else console.log(FORMATS[format](comparison).join('\n').trimEnd());
  // Each format holds its warnings. They are said again for whoever sends the output elsewhere.
  if (!process.stdout.isTTY) for (const warning of comparison.warnings) warn(warning);
}
