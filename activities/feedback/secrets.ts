import { basename } from 'node:path/posix';
import { stripColour } from '../../checks/readers/lines.js';
import { placesIn } from '../../sandbox/sandbox.js';
import { leavesOf, type Tree } from '../../store/tree.js';
import { slugOf, type Unit } from '../../tasks/task.js';
import type { TrialContext } from '../trial/context.js';

/** Runners count the tests that a filter left out. */
const COUNTS = /\b\d+ (?:deselected|filtered out|skipped)\b|\bcollected \d+/;

/** Any of these words, where no letter or digit touches it. */
export function wordPattern(words: readonly string[], flags = 'u'): RegExp {
  const choices = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')).join('|') || '(?!)';
  return new RegExp(`(?<![\\p{L}\\p{N}])(?:${choices})(?![\\p{L}\\p{N}])`, flags);
}

/** Tested or not, and with those of later stages. */
export function sealedUnits({ task, record }: TrialContext): Unit[] {
  return task.units.filter(
    (unit, position) => record.line.ledger.frontier.units[position]!.releasedAt === null || !record.isShown(unit),
  );
}

export function sealedNames(context: TrialContext): RegExp {
  return wordPattern(sealedUnits(context).flatMap((unit) => [unit.id, slugOf(unit)]));
}

/** The names of the hidden files, but for those that the agent has a file by. */
export async function hiddenFileNames({ task, store, record }: TrialContext, agentsFiles?: Tree): Promise<string[]> {
  const namesIn = (tree: Tree): Set<string> => new Set([...leavesOf(tree)].map(([path]) => basename(path)));
  const known = namesIn(agentsFiles ?? (await store.trees.load(record.line.head!.tree)));
  return [...namesIn(await store.trees.load(task.hidden))].filter((name) => !known.has(name));
}

/** The tester's copy may be in a folder that means nothing to the agent. */
export function withRelativePaths({ tester }: TrialContext, log: string): string {
  return log.replaceAll(`${placesIn(tester.folder).workspace}/`, '');
}

/** What a command printed, less the lines that match. The command itself may name hidden tests, so it goes too. */
export function printedBy(command: string, log: string, secret: RegExp): string {
  return withoutLines(log.slice(`$ ${command}\n`.length), secret);
}

export function withoutLines(text: string, secret: RegExp): string {
  return stripColour(text)
    .split('\n')
    .filter((line) => !secret.test(line))
    .join('\n');
}

/** The whole output of a unit's own command; `undefined` if it speaks of a hidden file that may be another unit's. */
export async function wholeOutput(context: TrialContext, unit: Unit, log: string): Promise<string | undefined> {
  const command = unit.test!.replace(/\$\{?PAWL_UNIT\}?/g, () => unit.id);
  const ownName = wordPattern([unit.id]);
  const foreign = (await hiddenFileNames(context)).filter(
    (name) => !wordPattern([name]).test(command) && !ownName.test(name),
  );
  if (sealedUnits(context).length > 0 && wordPattern(foreign).test(stripColour(log))) return undefined;
  return printedBy(unit.test!, log, new RegExp(`${sealedNames(context).source}|${COUNTS.source}`, 'u'));
}
