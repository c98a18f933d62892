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
/** A folder that holds one of these was made by a build or an installer. */
const OUTPUT_MARKS = ['CACHEDIR.TAG', 'pyvenv.cfg', 'CMakeCache.txt', 'maven-status'];
const COVERAGE_MARKS = ['lcov.info', 'coverage-final.json'];

interface Rules {
  prefix: string;
  ignore: Ignore;
}

export interface WorkRules {
  /** Paths whose edits do not count. */
  unchangeable: ReadonlySet<string>;
  /** Lines of a `.gitignore` below all the others. */
  excludes: string;
  /** Whether `setup` made this file, so that git does not hold it. */
  isInstalled: (path: string) => boolean;
}

/** An agent's files, less its changes to what git would ignore and to what is unchangeable. */
export async function ownWork(
  base: Tree,
  files: Tree,
  { unchangeable, excludes, isInstalled }: WorkRules,
  blobs: Blobs,
): Promise<Tree> {
  const walk = async (prefix: string, before: Tree, now: Tree, outer: Rules[], isOutput: boolean): Promise<Tree> => {
    const gitignore = now.entries.get('.gitignore');
    const rules =
      gitignore?.kind === 'file'
        ? [rulesOf(prefix, new TextDecoder().decode(await blobs.get(gitignore.blob))), ...outer]
        : outer;
    const entries = new Map<string, Node>();
    for (const name of new Set([...now.entries.keys(), ...before.entries.keys()])) {
      const path = prefix + toText(name);
      const old = before.entries.get(name);
      let node = now.entries.get(name);
      if (unchangeable.has(path)) node = old;
      else if (node?.kind === 'folder') {
        const isLeftOut = isOutput || (!old && isToolOutput(path, node)) || isIgnored(`${path}/`, rules);
        node = await walk(`${path}/`, old?.kind === 'folder' ? old : EMPTY_TREE, node, rules, isLeftOut);
        if (old?.kind !== 'folder' && node.entries.size === 0) node = undefined;
      } else if (node && (!old || isInstalled(path)) && (isOutput || isIgnored(path, rules))) node = old;
      if (node) entries.set(name, node);
    }
    return { ...now, entries };
  };
  return walk('', base, files, [rulesOf('', excludes)], false);
}

function isToolOutput(path: string, { entries }: Tree): boolean {
  const marks = /(^|\/)coverage$/.test(path) ? COVERAGE_MARKS : OUTPUT_MARKS;
  return path === AGENT_TESTS || marks.some((mark) => entries.has(mark));
}

function rulesOf(prefix: string, text: string): Rules {
  return { prefix, ignore: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) };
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
