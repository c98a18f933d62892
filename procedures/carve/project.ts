import { InputError } from '../../dags/input-error.js';
import type { Blobs } from '../../store/blobs.js';
import { unflatten } from '../../store/flat-tree.js';
import { globTest } from '../../store/globs.js';
import { fromText } from '../../store/names.js';
import { textsOf } from '../../store/texts.js';
import { nodeAt, overlay, splitter, type FileNode, type PathTest, type Tree } from '../../store/tree.js';
import { MANIFESTS, TEST_FILES } from '../../tasks/history/projects/index.js';
import type { Cut } from './cutting/cut.js';
import { SkeletonCut } from './cutting/skeleton.js';
import { StubCut } from './cutting/stubs.js';
import { canCarve, LANGUAGE_NAMES, readSource, type SourceFile } from './languages/index.js';

const MAX_PIECES = 5000;

/** These may hold the answer in a form that no search finds. A project's tests keep their own. */
const isDerived = globTest([
  ...[
    'node_modules/',
    '__pycache__/',
    '*.py[co]',
    '.coverage',
    'coverage/lcov*',
    'htmlcov/',
    '.nyc_output/',
    '.hg/',
    '.svn/',
  ],
  ...['*.map', '*.min.js', '*.min.mjs', '*.tsbuildinfo', '*.orig', '*.bak', '*~', '.*.sw[op]'],
  ...['/*.whl', '/*.tgz', '/*.tar.gz', '/*.zip', '/*.egg', '**/dist/*.whl', '**/dist/*.tar.gz'],
]);
/** Code that is not the library itself. It stays as it is, which saves probing it. */
const isAuxiliary = globTest([
  ...[
    '/doc/',
    '/docs/',
    '/example*/',
    '/bench*/',
    '/scripts/',
    '/tools/',
    '/.*/',
    'vendor/',
    '_vendor/',
    'third_party/',
  ],
  ...['/setup.py', '/noxfile.py', 'versioneer.py', '_version.py', '/*.config.*', '/.*', '*.test-d.ts', '*.bench.*'],
]);

export interface ProjectOptions {
  testFiles: string[];
  /** Globs over the files to carve. With none, all are. */
  only?: string[];
  removedFiles: string[];
  skeleton?: Tree;
}

/** A project, split into what the agent may get and its tests. */
export interface Project {
  /** The finished library. */
  solution: Tree;
  /** What the cut files are laid over: the solution again, or a skeleton. */
  start: Tree;
  tests: Tree;
  cut: Cut;
}

export async function openProject(source: Tree, blobs: Blobs, options: ProjectOptions): Promise<Project> {
  const { only = [], skeleton } = options;
  const { code: solution, tests } = splitProject(source, options);
  const texts = await textsOf(solution, blobs, (path) => skeleton !== undefined || canCarve(path));
  if (![...texts.keys()].some(canCarve))
    throw new InputError(`it has no source file that can be carved. The languages are ${LANGUAGE_NAMES}.`);

  const isChosen = only.length > 0 ? globTest(only) : (path: string) => !isAuxiliary(path, false);
  // The files that --only leaves out are given to the agent finished.
  const { matched: given } = splitter((path, isFolder) => only.length > 0 && !isFolder && !isChosen(path, false))(
    solution,
  );
  const start = skeleton ? overlay(splitProject(skeleton, options).code, given) : solution;
  const cut = skeleton
    ? await SkeletonCut.between(await textsOf(start, blobs), texts, (path) => isChosen(path, false))
    : new StubCut(await sourcesOf(texts), (path) => isChosen(path, false));
  if (cut.pieces.length === 0 && only.length > 0)
    throw new InputError(
      `--only ${only.join(' ')}: no function to carve is in such a file. Globs start at the project's root.`,
    );
  if (cut.pieces.length === 0)
    throw new InputError(
      skeleton ? 'the skeleton does not differ from it, apart from tests.' : 'it has no function to carve.',
    );
  if (cut.pieces.length > MAX_PIECES)
    throw new InputError(
      `it has ${cut.pieces.length} functions, and the limit is ${MAX_PIECES}. Choose a part with --only GLOB.`,
    );
  return { solution, start, tests, cut };
}

export function splitProject(source: Tree, { testFiles, removedFiles }: ProjectOptions): { code: Tree; tests: Tree } {
  const { matched: tests, rest } = splitter(globTest(testFiles.length > 0 ? testFiles : TEST_FILES))(source);
  const removed = new Set(removedFiles);
  const code = splitter((path, isFolder) => removed.has(path) || isDerived(path, isFolder))(rest).rest;
  // Installing the project may read a list of requirements in its tests' folder.
  const isManifest = globTest(MANIFESTS);
  const forSetup = splitter((path, isFolder) => !isFolder && /\.txt$/.test(path) && isManifest(path, false))(
    tests,
  ).matched;
  return { code: overlay(code, forSetup), tests };
}

/** The tree with these texts in place of its files. `null` removes one. */
export async function withTexts(tree: Tree, blobs: Blobs, texts: ReadonlyMap<string, string | null>): Promise<Tree> {
  const leaves: [string, FileNode][] = [];
  for (const [path, text] of texts) {
    const old = nodeAt(tree, path);
    const mode = old?.kind === 'file' ? old.mode : 0o644;
    if (text !== null) leaves.push([fromText(path), { kind: 'file', mode, mtime: 0, blob: await blobs.put(text) }]);
  }
  const isRemoved: PathTest = (path) => texts.get(path) === null;
  return overlay(leaves.length < texts.size ? splitter(isRemoved)(tree).rest : tree, unflatten(leaves));
}

async function sourcesOf(texts: ReadonlyMap<string, string>): Promise<SourceFile[]> {
  const sources = await Promise.all([...texts].map(([path, text]) => readSource(path, text)));
  return sources.filter((source) => source !== null);
}
