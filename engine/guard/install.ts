import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join, relative, resolve } from 'node:path';
import { shellWord, shellWords } from '../../agents/shell.js';
import { InputError } from '../../dags/input-error.js';
import { HOOK_AGENTS, type HookAgent, type HookAgentName } from '../../procedures/guard/hook-agents.js';
import { withGitHook, withHooks, withoutGitHook, withoutHooks } from '../../procedures/guard/hook-settings.js';
import { WorkTree } from '../../procedures/guard/work-tree.js';
import { isWithin } from '../../store/paths.js';
import { readGateOptions } from '../audit/settings.js';
import { inPackage, shortPath } from '../paths.js';

export type HookName = HookAgentName | 'git';

interface Installation {
  file: string;
  changed: boolean;
  /** What the hook runs; `null` once it is removed. */
  command: string | null;
  notes: string[];
}

/** Adds the guard to a project's hooks. `typed` are the flags that the hook is to pass on. */
export async function installHook(
  path: string,
  name: HookName,
  flags: Record<string, unknown>,
  typed: string[],
): Promise<Installation> {
  const workTree = await WorkTree.open(path);
  const notes: string[] = [];
  const { checkSandbox } = await import('./test-versions.js');
  await checkSandbox(workTree, await readGateOptions(workTree.path, flags), (text) => notes.push(text));
  const file = await fileOf(workTree, name);
  const text = textOf(file);
  // The settings may be committed, and the repository be elsewhere for others.
  const isOwnFile = (word: string, at: number): boolean =>
    /^--(accept|config)$/.test(typed[at - 1] ?? '') && isWithin(word, workTree.path);
  const words = typed.map((word, at) => (isOwnFile(word, at) ? relative(workTree.path, word) : word));
  const program = isOnPath() ? ['pawl'] : [process.execPath, inPackage('bin/pawl.js')];
  if (program.length > 1)
    notes.push('`pawl` is not on your PATH, so the hook names this copy of it, which others may not have.');

  if (name === 'git') {
    if (text !== null && (statSync(file).mode & 0o100) === 0)
      throw new InputError(`${shortPath(file)}: it is not executable, so git skips it. Make it so, or remove it.`);
    // Node.js exits 1, as a finding does, if this copy has gone.
    const ifThere = program[1] ? `[ ! -e ${shellWord(program[1])} ] || ` : '';
    const command = ifThere + shellWords([...program, 'guard', '--staged', ...words]);
    return { ...write(file, text, withGitHook(shortPath(file), text, command), 0o755), command, notes };
  }
  const agent: HookAgent = HOOK_AGENTS[name];
  // A Pawl that is too old to know the command exits 2, which would send the agent back at every stop.
  const command = [shellWords([...program, 'guard', '--hook', name, ...words]), agent.project, '|| exit 1']
    .filter(Boolean)
    .join(' ');
  return {
    ...write(file, text, withHooks(shortPath(file), text, agent, command)),
    command,
    notes: [...notes, agent.toEnable],
  };
}

export async function uninstallHook(path: string, name: HookName): Promise<Installation> {
  const file = await fileOf(await WorkTree.open(path), name);
  const text = textOf(file);
  const left = text && (name === 'git' ? withoutGitHook(text) : withoutHooks(shortPath(file), text));
  return { ...write(file, text, left), command: null, notes: [] };
}

async function fileOf({ repository, path }: WorkTree, name: HookName): Promise<string> {
  if (name !== 'git') return join(path, HOOK_AGENTS[name].settings);
  const [hooks = '', own = ''] = await repository.lines(['rev-parse', '--git-path', 'hooks', '--git-common-dir']);
  const file = resolve(path, hooks, 'pre-commit');
  if (isWithin(file, path) || isWithin(file, resolve(path, own))) return file;
  throw new InputError(
    `${file}: core.hooksPath shares it with other repositories, so Pawl leaves it alone. Have it run \`pawl guard --staged\` where you want that.`,
  );
}

/** Its byte-order mark and its line ends stay, since it is written back. */
function textOf(file: string): string | null {
  return existsSync(file) ? readFileSync(file, 'utf8') : null;
}

function write(
  file: string,
  before: string | null,
  after: string | null,
  mode?: number,
): Pick<Installation, 'file' | 'changed'> {
  if (after === before) return { file, changed: false };
  mkdirSync(dirname(file), { recursive: true });
  if (after === null) rmSync(file);
  else writeFileSync(file, after, { mode });
  return { file, changed: true };
}

/** `npx` and `npm run` put it there only for as long as they run. */
function isOnPath(): boolean {
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => !folder.includes('node_modules'));
  const found = folders.map((folder) => join(folder, 'pawl')).find((file) => existsSync(file));
  return found !== undefined && realpathSync(found) === realpathSync(inPackage('bin/pawl.js'));
}
