import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { remove } from '../../store/disk.js';
import { globTest } from '../../store/globs.js';
import { mergeTrees, type MergeRules } from '../../store/merge.js';
import { nodeAt, type Tree } from '../../store/tree.js';
import { hostGit } from '../round/git-repository.js';
import type { TrialContext } from '../trial/context.js';

const OURS = 'merged work';
const THEIRS = 'your work';
const ALWAYS_GENERATED = ['__pycache__/', '.pytest_cache/'];

/** An agent's files, joined to those that were merged while it worked. */
export async function mergeWork(
  context: TrialContext,
  base: Tree,
  ours: Tree,
  theirs: Tree,
): Promise<{ tree: Tree; conflicts: string[] }> {
  const gitignore = await textAt(context, ours, '.gitignore');
  const isGenerated = globTest([...ALWAYS_GENERATED, ...gitignore.split(/\r?\n/)]);
  return mergeTrees(base, ours, theirs, {
    isGenerated,
    mergeFile: (...blobs) => mergeFile(context, ...blobs),
    mtime: Date.now() * 1000,
  });
}

/** Those of these files that still show a conflict. */
export async function stillMarked(context: TrialContext, tree: Tree, paths: readonly string[]): Promise<string[]> {
  const texts = await Promise.all(paths.map((path) => textAt(context, tree, path)));
  return paths.filter((_, index) =>
    [`<<<<<<< ${OURS}`, `>>>>>>> ${THEIRS}`].some((mark) => texts[index]!.includes(mark)),
  );
}

async function mergeFile(
  { store: { blobs }, workFolder }: TrialContext,
  ...[base, ours, theirs]: Parameters<MergeRules['mergeFile']>
): ReturnType<MergeRules['mergeFile']> {
  const folder = join(workFolder, 'merge');
  await remove(folder);
  mkdirSync(folder, { recursive: true });
  for (const [name, blob] of Object.entries({ ours, base: base ?? (await blobs.put('')), theirs }))
    await blobs.copyTo(blob, join(folder, name));
  const labels = ['-L', OURS, '-L', 'before', '-L', THEIRS];
  const options = { reject: false, encoding: 'buffer', stripFinalNewline: false, maxBuffer: 2 ** 30 } as const;
  const { exitCode, stdout, shortMessage } = await hostGit(folder)(
    options,
  )`git merge-file --stdout ${labels} ours base theirs`;
  if (exitCode === undefined) throw new Error(shortMessage);
  // git counts conflicts up to 127, and refuses a binary file with a higher code.
  return { blob: exitCode > 127 ? theirs : await blobs.put(Buffer.from(stdout)), clean: exitCode === 0 };
}

async function textAt({ store }: TrialContext, tree: Tree, path: string): Promise<string> {
  const node = nodeAt(tree, path);
  return node?.kind === 'file' ? (await store.blobs.get(node.blob)).toString('utf8', 0, 2 ** 26) : '';
}
