import ignore, { type Ignore } from 'ignore';
import { AGENT_TESTS } from '../../agents/workspace-contract.js';
import type { Blobs } from '../../store/blobs.js';
import { flatten, unflatten } from '../../store/flat-tree.js';
import { toText } from '../../store/names.js';
import { EMPTY_TREE, type Node, type Tree } from '../../store/tree.js';
import { isSameLeaf } from './branch.js';

/** What tools leave in any project. It is left out of snapshots, even where nobody has ignored it. */
export const TOOL_OUTPUT = [
  'node_modules/',
  '__pycache__/',
  '*.pyc',
  '.pytest_cache/',
  '*.egg-info/',
  '.gradle/',
  '.nyc_output/',
  '.coverage',
];
/** A folder that holds one of these was made by a build, a coverage tool or an installer. */
const OUTPUT_MARKS = [
  'CACHEDIR.TAG',
  'pyvenv.cfg',
  'CMakeCache.txt',
  'maven-status',
  'lcov.info',
  'coverage-final.json',
];

interface Rules {
  prefix: string;
  ignore: Ignore;
}

/** An agent's files, without the new ones that git would ignore, and with `unchangeable` paths as they were in `base`. */
export async function ownWork(base: Tree, files: Tree, unchangeable: ReadonlySet<string>, blobs: Blobs): Promise<Tree> {
  const walk = async (prefix: string, before: Tree, now: Tree, outer: Rules[], isOutput: boolean): Promise<Tree> => {
    const gitignore = now.entries.get('.gitignore');
    const text = gitignore?.kind === 'file' ? new TextDecoder().decode(await blobs.get(gitignore.blob)) : null;
    const rules =
      text === null
        ? outer
        : [{ prefix, ignore: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) }, ...outer];
    const entries = new Map<string, Node>();
    for (const name of new Set([...now.entries.keys(), ...before.entries.keys()])) {
      const path = prefix + toText(name);
      const [old, node] = [before.entries.get(name), now.entries.get(name)];
      if (unchangeable.has(path)) {
        if (old) entries.set(name, old);
      } else if (node?.kind === 'folder') {
        const isMarked = !old && (path === AGENT_TESTS || OUTPUT_MARKS.some((mark) => node.entries.has(mark)));
        const isLeftOut = isOutput || isMarked || isIgnored(`${path}/`, rules);
        const inner = await walk(`${path}/`, old?.kind === 'folder' ? old : EMPTY_TREE, node, rules, isLeftOut);
        if (old?.kind === 'folder' || inner.entries.size > 0) entries.set(name, inner);
      } else if (node && (old ?? !(isOutput || isIgnored(path, rules)))) entries.set(name, node);
    }
    return { ...now, entries };
  };
  return walk('', base, files, [], false);
}

/**
 * The repository's files, changed as the workspace has changed since it was prepared. So what Pawl or `setup` put there
 * stays out, and what snapshots leave out stays in.
 */
export function projectOf(repository: Tree, prepared: Tree, workspace: Tree): Tree {
  const [before, after] = [flatten(prepared), flatten(workspace)];
  const files = new Map(flatten(repository));
  for (const path of before.keys()) if (!after.has(path)) files.delete(path);
  for (const [path, node] of after) {
    if (isSameLeaf(before.get(path), node)) continue;
    files.set(path, node.kind === 'file' ? { ...node, mode: node.mode & 0o100 ? 0o755 : 0o644 } : node);
  }
  return unflatten(files);
}

/** The innermost `.gitignore` that has a word on a path decides. */
function isIgnored(path: string, rules: readonly Rules[]): boolean {
  const verdicts = rules.map((own) => own.ignore.test(path.slice(own.prefix.length)));
  return verdicts.find(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
}
