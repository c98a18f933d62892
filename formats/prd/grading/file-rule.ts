import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Criterion } from '../task/criteria.js';
import type { Files } from './files.js';
import { undecided, type Ruling } from './judgment.js';
import { succeeded, type Run } from './runs.js';

const MARK = /(expected|actual|golden|reference)[_.-]|[_.-](expected|actual|golden|reference)/gi;
const EQUALITY = /\b(match(es)?|identical|equals?|same as|byte for byte)\b/i;
const LATITUDE = /\b(format|structur|similar|approximate|rough|toleran|except|ignor|apart|timestamp|regardless)/i;
/** These look at what an earlier criterion wrote, which a fresh copy does not have. */
const INSPECTION = /^(cd \S+ && )?(ls|wc|cat|head|tail|grep|find|test|stat|diff|cmp|for|\[)\s[^>]*$/;

/** The bytes of each reference file, read before the project can change them. */
type References = Map<string, Buffer | null>;

/** A criterion's runs, and the workspace's files before and after them. */
export interface Observation {
  criterion: Criterion;
  runs: readonly Run[];
  references: References;
  before: Files;
  after: Files;
}

/** `expected_output_files` names either files to compare with, or the outputs themselves. */
export function isReference(path: string): boolean {
  return /^evaluation\/|(?<!un)expected|golden|(?<!p)reference/i.test(path);
}

export function readReferences({ expectedFiles }: Criterion, files: Files): References {
  const paths = expectedFiles.filter(isReference).flatMap((pattern) => files.matching(pattern));
  return new Map(paths.map((path) => [path, files.read(path)]));
}

export function ruleOnFiles(observed: Observation): Ruling {
  const { criterion, runs, references, before } = observed;
  if (runs.some(({ cutOff }) => cutOff)) return undecided('A command was stopped before its end.');
  const rulings = [
    ...criterion.expectedFiles.flatMap((pattern) => {
      if (!isReference(pattern)) return [ruleOnOutput(pattern, observed)];
      return before.matching(pattern).length === 0 ? [undecided(`The reference ${pattern} is missing.`)] : [];
    }),
    ...[...references.keys()].map((path) => ruleOnReference(path, observed)),
  ];
  const explanation = rulings.map((ruling) => ruling.explanation).join(' ');
  if (rulings.some(({ score }) => score === null)) return undecided(explanation);
  if (rulings.every(({ score }) => score === 0)) return { score: 0, explanation };
  if (rulings.some(({ score }) => score === 0)) return { score: 1, explanation };
  return runs.every(succeeded) ? { score: 2, explanation } : undecided(`${explanation} But a command failed.`);
}

function ruleOnOutput(pattern: string, observed: Observation): Ruling {
  const { before, after } = observed;
  const found = after.matching(basename(pattern));
  if (found.length === 0) return ruleOnAbsence(pattern, observed);
  const isWritten = after.writtenSince(before).some((path) => found.includes(path));
  return undecided(
    `${pattern} ${isWritten ? 'was written, and has no reference' : 'was there before the commands ran'}.`,
  );
}

function ruleOnReference(reference: string, observed: Observation): Ruling {
  const { criterion, runs, references, before, after } = observed;
  const expected = references.get(reference);
  const written = after.writtenSince(before).filter((path) => !references.has(path));
  const outputs = counterpartsOf(reference, written, criterion);
  const [output] = outputs;
  if (!output) {
    const [stale] = counterpartsOf(
      reference,
      after.paths.filter((path) => !references.has(path)),
      criterion,
    ).filter((path) => plainName(path) === plainName(reference));
    if (stale) return undecided(`${stale} was there before the commands ran, and they did not write it.`);
    const isPrinted = expected && runs.some((run) => run.output.includes(expected.toString().trim()));
    if (isPrinted) return undecided(`The text of ${reference} was printed, and written to no file.`);
    return ruleOnAbsence(`output to compare with ${reference}`, observed);
  }
  const actual = after.read(output);
  if (outputs.length > 1 || !expected || !actual)
    return undecided(`No single output can be compared with ${reference}.`);
  if (isSame(actual, expected, reference)) return { score: 2, explanation: `${output} equals ${reference}.` };
  const explanation = `${output} differs from ${reference}.`;
  const isSettled = !expected.includes(0) && asksForEquality(criterion, reference);
  return isSettled
    ? { score: 0, explanation }
    : undecided(`${explanation} The criterion does not ask for equal files.`);
}

/** An output may have a name that the plan does not foresee, so only writing nothing at all is a sure failure. */
function ruleOnAbsence(what: string, { criterion, runs, before, after }: Observation): Ruling {
  const explanation = `The commands wrote no ${what}.`;
  const isElsewhere = runs.some(({ command }) => /\/tmp\/|~\/|\$\{?(HOME|TMPDIR)|\brm /.test(command));
  const isSure = after.writtenSince(before).length === 0 && !isElsewhere && !runs.every(isInspection);
  // A script of the plan's may compare the output itself, and then clear it away.
  const isChecked =
    runs.every(succeeded) &&
    criterion.cases.some(({ command }) => /evaluation\S*\.(py|sh)|cd evaluation/.test(command));
  return isSure && !isChecked ? { score: 0, explanation } : undecided(explanation);
}

function isInspection({ command }: Run): boolean {
  return INSPECTION.test(command);
}

/** The files named as the reference is; or else, for a lone reference, those that the criterion names. */
function counterpartsOf(reference: string, paths: string[], criterion: Criterion): string[] {
  const { cases, description, expectedOutput, expectedFiles } = criterion;
  const words = [description, expectedOutput, ...cases.flatMap(({ command, input }) => [command, input])].join(' ');
  const named = new Set(words.split(/[^\p{L}\p{N}_.-]+/u).map((word) => word.replace(/\.+$/, '')));
  const alike = paths.filter((path) => plainName(path) === plainName(reference));
  if (alike.length > 0 || expectedFiles.length > 1) return alike;
  const extension = (path: string): string | undefined => plainName(path).split('.').slice(1).pop();
  return paths.filter((path) => named.has(basename(path)) && extension(path) === extension(reference));
}

function plainName(path: string): string {
  return basename(path).replace(MARK, (mark) => (/^\w+\.$/.test(mark) ? mark : ''));
}

/** Line ends, a last newline, and the layout of JSON do not count. */
function isSame(actual: Buffer, expected: Buffer, name: string): boolean {
  if (actual.equals(expected)) return true;
  if (expected.includes(0)) return false;
  const [ours, theirs] = [actual, expected].map((bytes) =>
    bytes
      .toString('latin1')
      .replace(/^\xef\xbb\xbf/, '')
      .replaceAll('\r\n', '\n')
      .replace(/\n$/, ''),
  ) as [string, string];
  return ours === theirs || (name.endsWith('.json') && isSameJson(actual, expected));
}

function isSameJson(...files: [Buffer, Buffer]): boolean {
  const [ours, theirs] = files.map((bytes) => new TextDecoder().decode(bytes)) as [string, string];
  // Parsing rounds long integers, so their digits are compared too.
  const longIntegers = (text: string): string[] => (text.match(/(?<![.\d])\d{16,}/g) ?? []).sort();
  try {
    return isDeepStrictEqual([JSON.parse(ours), longIntegers(ours)], [JSON.parse(theirs), longIntegers(theirs)]);
  } catch {
    return false;
  }
}

/** Most references are only examples, such as a log with other times or a chart from another library. */
function asksForEquality({ description, expectedOutput }: Criterion, reference: string): boolean {
  const prose = `${description}\n${expectedOutput}`;
  if (LATITUDE.test(prose)) return false;
  const namesIt = (sentence: string): boolean =>
    /expected|reference|golden/i.test(sentence) || sentence.includes(basename(reference));
  const sentences = prose.split(/\n|[.;]\s/);
  return prose.trim() === '' || sentences.some((sentence) => EQUALITY.test(sentence) && namesIt(sentence));
}
