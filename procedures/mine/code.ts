import type { FileNode, LinkNode } from '../../store/tree.js';
import type { Results } from '../task-making/passed-tests.js';

/** A file with git's mode. Its content, like every path here, holds one character for each byte. */
export interface CodeFile {
  mode: '100644' | '100755' | '120000';
  content: string;
}

/** The files, other than tests, that change somewhere in the history. */
export type Code = ReadonlyMap<string, CodeFile>;
export type TestFiles = ReadonlyMap<string, FileNode | LinkNode>;

/** One commit. The first of a history is the baseline. */
export interface Revision {
  code: Code;
  tests: TestFiles;
}

/** Tests code. Results are cached by the arguments, and a new `attempt` runs them again. */
export type RunTests = (code: Code, tests: TestFiles, attempt?: number) => Promise<Results>;

/** Says which of a monorepo's test commands reports a test. */
export type SuiteOf = (test: string) => unknown;

function isSameFile(a: object | undefined, b: object | undefined): boolean {
  if (!a || !b) return a === b;
  const others = b as Record<string, unknown>;
  return Object.entries(a).every(([key, value]) => key === 'mtime' || others[key] === value);
}

export function changedPaths<File extends object>(
  before: ReadonlyMap<string, File>,
  after: ReadonlyMap<string, File>,
): string[] {
  const paths = new Set([...before.keys(), ...after.keys()]);
  return [...paths].filter((path) => !isSameFile(before.get(path), after.get(path))).sort();
}

/** `files`, with these paths as they are in `source`, which may be absent. */
export function withPathsOf<File>(
  files: ReadonlyMap<string, File>,
  source: ReadonlyMap<string, File>,
  paths: Iterable<string>,
): Map<string, File> {
  const mixed = new Map(files);
  for (const path of paths) {
    if (source.has(path)) mixed.set(path, source.get(path)!);
    else mixed.delete(path);
  }
  return mixed;
}

export function isText(entry: CodeFile | undefined): entry is CodeFile {
  return entry !== undefined && entry.mode !== '120000' && !entry.content.includes('\0');
}
