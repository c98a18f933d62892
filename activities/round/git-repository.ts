import { accessSync, constants, createReadStream, readFileSync } from 'node:fs';
import { mkdir, readdir, rename, writeFile } from 'node:fs/promises';
import { dirname, extname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { execa, type ExecaMethod } from 'execa';
import { fileInside, readInside } from '../../store/confined.js';
import { statOf } from '../../store/disk.js';
import { fromText, toFsPath } from '../../store/names.js';

const CONFIG = '[user]\n\tname = Agent\n\temail = agent@pawl.invalid\n[gc]\n\tautoDetach = false\n';
const HOOK =
  '#!/bin/sh\n# Holds the agent until Pawl has taken a snapshot.\n[ -z "$PAWL_SNAPSHOT" ] || exec sh "$PAWL_SNAPSHOT"\n';
const REFLOG = '.git/logs/HEAD';
/**
 * It prints the names of the files to commit, and is then sent their bytes. So they go into one pack, where `git add`
 * finds them: a loose object for each would be slow to write. A name that git refuses is still in every snapshot.
 */
const FIRST_COMMIT = `
  git -c init.defaultBranch=main init --quiet --template= && printf %s "$1" >> .git/config || exit
  git ls-files -z --others --exclude-standard
  exec >&2
  export MALLOC_TOP_PAD_=16777216 # Or glibc takes memory and gives it back for each file, which trebles the time.
  git -c core.compression=0 -c core.fsync=none -c fastimport.unpackLimit=0 \\
    fast-import --quiet --depth=0 --big-file-threshold=16m || exit
  git -c core.safecrlf=false -c core.compression=1 add --all --ignore-errors
  git -c gc.auto=0 -c maintenance.auto=false commit --quiet --allow-empty --message Start`;
const BATCH_BYTES = 2 ** 20;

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
  const git = hostGit(workspace)({ buffer: { stdout: false } })`/bin/sh -c ${FIRST_COMMIT} sh ${CONFIG}`;
  const sending = pipeline(blobCommands(workspace, git.stdout), git.stdin);
  // If git fails, its own message says more than the broken pipe does.
  await Promise.allSettled([git, sending]);
  await git;
  await sending;
  const pack = join(workspace, FIRST_PACK);
  const parts = await readdir(dirname(pack));
  for (const name of parts) await rename(join(dirname(pack), name), pack + extname(name));
  if (parts.length > 0) await writeFile(`${pack}.keep`, '');
  await mkdir(join(workspace, '.git/hooks'));
  for (const hook of ['post-commit', 'post-merge']) {
    await writeFile(join(workspace, '.git/hooks', hook), HOOK, { mode: 0o755 });
  }
}

/** What `git fast-import` needs to store the files that are named in `listing`. */
async function* blobCommands(workspace: string, listing: Readable): AsyncGenerator<Buffer> {
  let [batch, bytes] = [[] as Buffer[], 0];
  for (const name of (await buffer(listing)).toString('latin1').split('\0')) {
    const path = `${fromText(workspace)}/${name}`;
    const stats = isReadable(path) ? statOf(path) : undefined;
    if (!stats?.isFile()) continue;
    batch.push(Buffer.from(`blob\ndata ${stats.size}\n`));
    if (stats.size <= BATCH_BYTES) batch.push(readFileSync(toFsPath(path)));
    if ((bytes += stats.size) <= BATCH_BYTES) continue;
    yield Buffer.concat(batch);
    [batch, bytes] = [[], 0];
    if (stats.size > BATCH_BYTES) yield* createReadStream(toFsPath(path));
  }
  yield Buffer.concat(batch);
}

function isReadable(path: string): boolean {
  try {
    accessSync(toFsPath(path), constants.R_OK);
    return true;
  } catch {
    return false;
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
