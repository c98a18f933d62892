import { languageOf } from '../source/parse.js';
import { stemOf } from './syntax.js';
import type { TestFile, Use } from './test-file.js';
import { wordsOf } from './texts.js';

/** In these, one unknown name keeps every test of its file from running. */
const COMPILED = /\.(go|rs|java|cs|c|cc|cpp|cxx)$/;

export interface TestedUnit {
  id: string;
  /** The names of its tests, as their runner reports them. */
  tests: readonly string[];
  /** The command that runs them. */
  command: string;
}

/** What a unit's tests use, with what their files and their helpers use outside any test. */
export function usesOf({ id, tests, command }: TestedUnit, files: readonly TestFile[]): [TestFile, Use[]][] {
  const names = tests.join('\n');
  const words = new Set(wordsOf(names));
  const isOwn = (title: string): boolean => (/^\w+$/.test(title) ? words.has(title) : names.includes(title));
  const mentions = `${names}\n${command.replace(/\$\{?PAWL_UNIT\}?/g, () => id)}`;
  const sources = files.filter(({ path }) => languageOf(path));
  const named = files.filter(({ path }) => mentions.includes(path));
  const titled = new Set(sources.filter(({ titles }) => [...titles].some(isOwn)));
  // A file whose tests have no fixed titles is known only by its path.
  const isIn = (file: TestFile): boolean =>
    names.includes(file.path) ||
    (titled.has(file) && (named.includes(file) || !named.some((other) => titled.has(other))));
  const own =
    [files.filter(isIn), named, sources.filter(({ path }) => path.includes(id))].find(({ length }) => length > 0) ??
    sources;

  const ownText = own.map(({ path, text }) => `${path}\n${text}`).join('\n');
  const ownWords = new Set(ownText.match(/[\w-]+/g));
  const helpers = files.filter(
    (file) =>
      !own.includes(file) &&
      file.titles.size === 0 &&
      (ownWords.has(stemOf(file.path)) || stemOf(file.path) === 'conftest'),
  );
  return [...own, ...helpers].map((file) => {
    const isNeeded = ({ test, kind }: Use): boolean =>
      test === null ||
      !titled.has(file) ||
      isOwn(test) ||
      (COMPILED.test(file.path) && kind !== 'text' && kind !== 'error');
    return [file, file.uses.filter(isNeeded)];
  });
}
