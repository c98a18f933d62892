import { resolve } from 'node:path';
import { InputError } from '../../engine/errors.js';
import { chooseSet, readSets, summariseSet, type SetSummary } from '../../engine/sets/sets.js';
import { counted, shellWord } from '../../engine/text.js';
import { note, printJson } from '../terminal/print.js';
import { table } from '../terminal/text.js';

export interface GetFlags {
  out?: string;
  json?: boolean;
}

export async function start(name: string | undefined, { out, json }: GetFlags): Promise<void> {
  if (out?.trim() === '') throw new InputError('--out: a value is empty. Fill it in or remove it.');
  if (name === undefined && out !== undefined)
    throw new InputError('--out: no set is named. Name one, as in `pawl get core`.');
  const sets = await readSets();
  if (name === undefined) {
    const summaries = sets.map(summariseSet);
    return json ? printJson({ format: 1, sets: summaries }) : console.log(listLines(summaries).join('\n'));
  }

  const set = chooseSet(sets, name);
  const folder = out ?? set.name;
  const { buildSet } = await import('../../engine/sets/build.js');
  await buildSet(set, resolve(folder), note);
  if (json) printJson({ format: 1, ...summariseSet(set), folder: resolve(folder) });
  else console.log(builtLines(summariseSet(set), folder).join('\n'));
}

function listLines(sets: readonly SetSummary[]): string[] {
  const rows = sets.map(({ name, tasks, units, description }) => [name, `${tasks.length}`, `${units}`, description]);
  return [...table([['Set', 'Tasks', 'Units', 'Contents'], ...rows]), '', '`pawl get SET --out FOLDER` builds one.'];
}

function builtLines({ tasks, units }: SetSummary, folder: string): string[] {
  const rows = tasks.map((task) => [task.id, `${task.units}`, `${task.layers}`, `${task.width}`, task.domain]);
  const word = shellWord(folder);
  return [
    ...table([['Task', 'Units', 'Layers', 'Width', 'Domain'], ...rows]),
    '',
    `Built ${counted(tasks.length, 'task')} with ${counted(units, 'unit')}. A model may know these libraries. Next:`,
    '',
    `  pawl run ${word} --agent oracle`,
    `  pawl run ${word} --agent claude-code --model MODEL --max-run-cost 20`,
  ];
}
