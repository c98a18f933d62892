import { appendFile, mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { execa, type ExecaMethod } from 'execa';
import { fileInside, readInside } from '../store/confined.js';

const CONFIG = '[user]\n\tname = Agent\n\temail = agent@pawl.invalid\n[gc]\n\tautoDetach = false\n';
const HOOK =
  '#!/bin/sh\n# Holds the agent until Pawl has taken a snapshot.\n[ -z "$PAWL_SNAPSHOT" ] || exec sh "$PAWL_SNAPSHOT"\n';
const REFLOG = '.git/logs/HEAD';

/** git with no config but its own defaults, and blind to any repository above the folder. */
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
  const git = hostGit(workspace);
  await git`git -c init.defaultBranch=main init --quiet --template=`;
  await appendFile(join(workspace, '.git/config'), CONFIG);
  // A name that git refuses is still in every snapshot.
  await git({ reject: false })`git -c core.safecrlf=false add --all --ignore-errors`;
  await git`git -c gc.auto=0 -c maintenance.auto=false commit --quiet --allow-empty --message Start`;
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
