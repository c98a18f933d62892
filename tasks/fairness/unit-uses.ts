import { languageOf } from '../source/parse.js';
import { stemOf } from './syntax.js';
import { readTestFile, type TestFile, type Use } from './test-file.js';
import { wordsOf } from './texts.js';

/** In these, one unknown name keeps every test of its file from running. */
const COMPILED = /\.(go|rs|java|cs|c|cc|cpp|cxx)$/;
const COPY_COMMAND = /^cp (\S+) '?(?:\.\/)?(.+?)'?$/gm;

export interface TestedUnit {
  id: string;
  /** The names of its tests, as their runner reports them. */
  tests: readonly string[];
  /** The command that runs them. */
  command: string;
}

export interface UnitTests {
  /** The files that hold its tests. */
  own: TestFile[];
  /** What its tests use, with what their files and their helpers use outside any test. */
  uses: Map<TestFile, Use[]>;
  /** Every hidden file, as its command finds them. */
  all: TestFile[];
}

/** Finds the code of each unit's tests. Units without tests are left out. */
export async function testFilesByUnit<Unit extends TestedUnit>(task: {
  hidden: ReadonlyMap<string, string>;
  units: readonly Unit[];
}): Promise<Map<Unit, UnitTests>> {
  const read = new Map<string, TestFile>();
  const found = new Map<Unit, UnitTests>();
  for (const unit of task.units.filter(({ tests }) => tests.length > 0)) {
    const files: TestFile[] = [];
    for (const [path, source] of sourcesFor(unit.command, task.hidden)) {
      const key = `${path}\0${source}`;
      const file = read.get(key) ?? (await readTestFile(path, task.hidden.get(source) ?? ''));
      read.set(key, file);
      files.push(file);
    }
    found.set(unit, testsOf(unit, files));
  }
  return found;
}

/** The hidden file that is at each path. A mined unit's command starts with a script that puts its version of the tests in place. */
function sourcesFor(command: string, hidden: ReadonlyMap<string, string>): Map<string, string> {
  const sources = new Map([...hidden.keys()].sort().map((path) => [path, path]));
  const script = /^sh (\S+) && /.exec(command)?.[1] ?? '';
  for (const [, source = '', path = ''] of hidden.get(script)?.matchAll(COPY_COMMAND) ?? []) {
    if (hidden.has(source)) sources.set(path, source).delete(script);
  }
  return sources;
}

function testsOf({ id, tests, command }: TestedUnit, all: TestFile[]): UnitTests {
  const names = tests.join('\n');
  const words = new Set(wordsOf(names));
  const isOwn = (title: string): boolean => (/^\w+$/.test(title) ? words.has(title) : names.includes(title));
  const mentions = `${names}\n${command.replace(/\$\{?PAWL_UNIT\}?/g, () => id)}`;
  const sources = all.filter(({ path }) => languageOf(path));
  const named = all.filter(({ path }) => mentions.includes(path));
  const titled = new Set(sources.filter(({ titles }) => [...titles].some(isOwn)));
  // Two files may have tests of the same title, and a file without fixed titles is known only by its path.
  const hasPaths = named.some((file) => titled.has(file));
  const isIn = (file: TestFile): boolean =>
    names.includes(file.path) || (titled.has(file) && (!hasPaths || named.includes(file)));
  const guesses = [all.filter(isIn), named, sources.filter(({ path }) => path.includes(id))];
  const own = guesses.find(({ length }) => length > 0) ?? sources;

  const ownWords = new Set([
    id,
    'conftest',
    ...own.flatMap(({ path, text }) => `${path} ${text}`.match(/[\w-]+/g) ?? []),
  ]);
  const helpers = all.filter(
    (file) => !own.includes(file) && file.titles.size === 0 && ownWords.has(stemOf(file.path)),
  );
  const neededIn = (file: TestFile): Use[] => {
    const needsEveryName = COMPILED.test(file.path);
    const isNeeded = ({ test, kind }: Use): boolean =>
      test === null || isOwn(test) || (needsEveryName && kind !== 'text' && kind !== 'error');
    return titled.has(file) ? file.uses.filter(isNeeded) : file.uses;
  };
  return { own, uses: new Map([...own, ...helpers].map((file) => [file, neededIn(file)])), all };
}
