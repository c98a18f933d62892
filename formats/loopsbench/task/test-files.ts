import { realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { findInside, readInside } from '../../../store/confined.js';
import type { TaskFolder } from '../../../tasks/task-folder.js';

const MAX_FILE_BYTES = 4 * 2 ** 20;
/** How a test is defined, by the ending of its file. */
const DEFINITIONS: [file: RegExp, definition: RegExp][] = [
  [/\.py$/, /^[ \t]*(?:async )?def (?<name>test\w*)/gm],
  [/_test\.go$/, /^func (?<name>(?:Test|Example|Fuzz)\w*)/gm],
  [/\.[cm]?[jt]sx?$/, /\b(?:it|test)\(\s{0,80}(['"`])(?<name>.{1,500}?)\1/g],
];
/** The one parametrised test through which some suites run each unit. */
const UNIT_RUNNER = 'test_unit';

/** What a task's files say of its tests, before any has run. */
export interface TestFiles {
  /** For each folder of `tests/` that holds a file, the names of the tests that it defines. */
  folders: Map<string, string[]>;
  /** Whether the suite seems to report units as `test_unit[…]`. */
  hasUnitRunner: boolean;
  /** The other tests in those files at the top of `tests/` that the suite's script names. */
  topLevel: string[];
}

export async function readTestFiles(tests: TaskFolder | null, script: string): Promise<TestFiles> {
  const commands = script.replace(/^[ \t]*#.*/gm, '');
  const words = new Set(commands.split(/[^\w.-]+/));
  const folders = new Map<string, string[]>();
  const [topLevel, unnamed] = [new Set<string>(), new Set<string>()];
  for (const name of tests?.names.filter((name) => !/^[._]/.test(name)) ?? []) {
    const isFolder = (await stat(join(tests!.path, name)).catch(() => null))?.isDirectory();
    if (isFolder) {
      const folder = await realpath(await tests!.checkedPath('folder', name));
      const files = await findInside(folder, () => true);
      if (files.length > 0) folders.set(name, [...new Set(files.flatMap((file) => testsIn(folder, file)))]);
    } else {
      for (const test of testsIn(await realpath(tests!.path), name)) (words.has(name) ? topLevel : unnamed).add(test);
    }
  }
  // A script that names no test file, where there are no folders to loop over, runs them all.
  const runsAll = folders.size === 0 && topLevel.size === 0;
  const hasUnitRunner =
    topLevel.delete(UNIT_RUNNER) || commands.includes(`${UNIT_RUNNER}[`) || (runsAll && unnamed.has(UNIT_RUNNER));
  return { folders, hasUnitRunner, topLevel: [...topLevel] };
}

function testsIn(folder: string, file: string): string[] {
  const definition = DEFINITIONS.find(([ending]) => ending.test(file))?.[1];
  if (!definition) return [];
  const source = readInside(folder, file, MAX_FILE_BYTES)?.toString() ?? '';
  return [...source.matchAll(definition)].map((match) => match.groups!.name!);
}
