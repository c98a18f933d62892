import { mkdir, readdir, rename, writeFile } from 'node:fs/promises';
import { dirname, extname, join } from 'node:path';
import { execa, type ExecaMethod } from 'execa';
import { fileInside, readInside } from '../../store/confined.js';

const CONFIG = '[user]\n\tname = Agent\n\temail = agent@pawl.invalid\n[gc]\n\tautoDetach = false\n';
const HOOK =
  '#!/bin/sh\n# Holds the agent until Pawl has taken a snapshot.\n[ -z "$PAWL_SNAPSHOT" ] || exec sh "$PAWL_SNAPSHOT"\n';
const REFLOG = '.git/logs/HEAD';
/** With a threshold of 0, git streams every file into one pack. A name that it refuses is still in every snapshot. */
const FIRST_COMMIT = `
  git -c init.defaultBranch=main init --quiet --template= && printf %s "$1" >> .git/config || exit
  git -c core.safecrlf=false -c core.bigFileThreshold=0 -c core.compression=1 add --all --ignore-errors
  git -c gc.auto=0 -c maintenance.auto=false commit --quiet --allow-empty --message Start`;

/** The files of the first commit, with `.pack` and `.idx` added. Its `.keep` file stops git from ever repacking them. */
export const FIRST_PACK = '.git/objects/pack/pack-start';

/** Runs a program with no git config but git's own defaults, and blind to any repository above the folder. */
export function hostGit(cwd: string): ExecaMethod<{ cwd: string }> {
  const env = {
    PATH: process.env.PATH,
    GIT_CEILING_DIRECTORIES: dirname(cwd),
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_NOSYSTEM: '1',
  };
  return execa({ cwd, env, extendEnv: false, detached: true });
}

/**
 * Makes the workspace a repository with one commit. This is the only time that the host runs git there, and the
 * workspace has no `.git` yet, so no config or hook of the task's or the agent's can run.
 */
export async function initRepository(workspace: string): Promise<void> {
  await hostGit(workspace)`/bin/sh -c ${FIRST_COMMIT} sh ${CONFIG}`;
  const pack = join(workspace, FIRST_PACK);
  const parts = await readdir(dirname(pack));
  for (const name of parts) await rename(join(dirname(pack), name), pack + extname(name));
  if (parts.length > 0) await writeFile(`${pack}.keep`, '');
  await mkdir(join(workspace, '.git/hooks'));
  for (const hook of ['post-commit', 'post-merge']) {
    await writeFile(join(workspace, '.git/hooks', hook), HOOK, { mode: 0o755 });
  }
}

/** Notices commits that ran no hook, as when the agent installs hooks of its own. */
export class Reflog {
  private size = 0;

  constructor(private readonly workspace: string) {
    this.hasNewCommit();
  }

  /** Since the last call. */
  hasNewCommit(): boolean {
    const seen = this.size;
    this.size = fileInside(this.workspace, REFLOG)?.size ?? 0;
    if (this.size <= seen) return false;
    const added = readInside(this.workspace, REFLOG, Math.min(this.size - seen, 2 ** 16));
    return /\t(commit|merge|revert|cherry-pick)/.test(added?.toString() ?? '');
  }
}
