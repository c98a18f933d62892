import { existsSync, realpathSync } from 'node:fs';
import { execa } from 'execa';
import { InputError } from '../../dags/input-error.js';

const MAX_OUTPUT_BYTES = 2 ** 31 - 1;

/** A hook that calls Pawl passes on variables that name another repository or index. This leaves them out. */
export function gitEnvironment(): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG|EXEC|CEILING)/.test(name));
  return { ...Object.fromEntries(inherited), GIT_OPTIONAL_LOCKS: '0', LC_ALL: 'C' };
}

/** A user's repository. Its own commands only read, so its work tree, index and refs stay as they are. */
export class Repository {
  private constructor(
    readonly path: string,
    private readonly env: Readonly<Record<string, string>> = {},
  ) {}

  /** Takes any folder of a repository, or a bare one. */
  static async open(path: string, { mayBeShallow = false } = {}): Promise<Repository> {
    if (!existsSync(path)) throw new InputError(`${path}: there is no such folder. Name a git repository.`);
    const here = new Repository(realpathSync(path));
    const facts = await here
      .lines(['rev-parse', '--is-shallow-repository', '--is-inside-work-tree'])
      .catch((error: Error) => {
        if (error.message.includes('not a git repository'))
          throw new InputError(
            `${here.path}: it is not in a git repository. Run this inside one, or name a clone's folder.`,
          );
        throw new InputError(
          `${path}: it cannot be read as a git repository (${error.message}). Name a clone's folder.`,
        );
      });
    if (facts[0] === 'true' && !mayBeShallow) {
      const fix = 'Run `git fetch --unshallow` there; in GitHub Actions, check out with `fetch-depth: 0`.';
      throw new InputError(`${path}: it is a shallow clone, so part of its history is missing. ${fix}`);
    }
    if (facts[1] !== 'true') return here;
    const top = (await here.lines(['rev-parse', '--show-toplevel']))[0]!;
    if (top !== here.path && (await here.lines(['ls-tree', 'HEAD']).catch(() => [])).length === 0)
      throw new InputError(
        `${path}: it is not a git repository, and ${top}, which is, has no file in it. Name a clone's folder.`,
      );
    return new Repository(top);
  }

  /** The same repository, with more of git's variables set. */
  with(env: Record<string, string>): Repository {
    return new Repository(this.path, { ...this.env, ...env });
  }

  /** How many files differ from the last commit, or are new and not ignored. A bare repository has none. */
  async uncommittedFiles({ onlyUnstaged = false } = {}): Promise<number> {
    const status = [
      '-c',
      'core.fsmonitor=false',
      'status',
      '--porcelain',
      '--untracked-files=all',
      '--ignore-submodules',
    ];
    return (await this.lines(status).catch(() => [])).filter((line) => !onlyUnstaged || line[1] !== ' ').length;
  }

  async git(args: readonly string[], input?: string | Buffer): Promise<Buffer> {
    const env = { ...gitEnvironment(), ...this.env };
    const options = { cwd: this.path, env, extendEnv: false, input, maxBuffer: MAX_OUTPUT_BYTES, reject: false };
    const result = await execa('git', args, {
      ...options,
      encoding: 'buffer',
      stripFinalNewline: false,
      detached: true,
    });
    if (!result.failed) return Buffer.from(result.stdout.buffer, result.stdout.byteOffset, result.stdout.byteLength);
    const stderr = Buffer.from(result.stderr ?? [])
      .toString()
      .trim();
    throw new Error(stderr.split('\n', 1)[0]!.replace(/^fatal: /, '') || result.shortMessage);
  }

  async lines(args: readonly string[]): Promise<string[]> {
    return (await this.git(args)).toString().split('\n').filter(Boolean);
  }

  /** The full hash of a commit; `null` if the revision names none. */
  resolve(revision: string): Promise<string | null> {
    return this.lines(['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`]).then(
      ([hash]) => (/^[0-9a-f]+$/.test(hash ?? '') ? hash! : null),
      () => null,
    );
  }
}
