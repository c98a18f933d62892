import { randomUUID } from 'node:crypto';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '../../dags/input-error.js';
import { cacheFolder } from '../../sandbox/cache.js';
import { sha256 } from '../../store/blobs.js';
import { isWithin } from '../../store/paths.js';
import { Repository } from '../../tasks/history/repository.js';

/** With these, git writes nothing beside the index that it is given, and calls no hook. */
const QUIET = [
  'core.fsmonitor=false',
  'core.splitIndex=false',
  'core.hooksPath=/dev/null',
  'core.safecrlf=false',
].flatMap((setting) => ['-c', setting]);
/** What tools leave in a project is no part of it, even where nobody has ignored it. */
const NEVER_SOURCE = ['node_modules/', '__pycache__/', '.pytest_cache/', '.venv/'].map((glob) => `--exclude=${glob}`);

/** One state of a project's files. */
export interface Version {
  /** Of its commit, or of its tree if no commit holds it. */
  hash: string;
  tree: string;
  subject: string;
}

/** A user's work tree. It is read through a copy of the index, and new objects go to Pawl's cache. */
export class WorkTree {
  private constructor(
    /** It sees Pawl's objects too. */
    readonly repository: Repository,
    /** Pawl's own folder for this work tree. */
    readonly folder: string,
    private readonly gitFolder: string,
  ) {}

  static async open(path: string): Promise<WorkTree> {
    const repository = await Repository.open(path, { mayBeShallow: true });
    const facts = ['rev-parse', '--is-inside-work-tree', '--absolute-git-dir', '--git-path', 'objects'];
    const [hasWorkTree, gitFolder = '', theirs = ''] = await repository.lines(facts);
    if (hasWorkTree !== 'true')
      throw new InputError(`${path}: it has no work tree. Name a clone, or use \`pawl audit\`.`);
    const folder = join(cacheFolder(), 'guard', sha256(repository.path).slice(0, 16));
    const objects = join(folder, 'objects');
    mkdirSync(join(objects, 'info'), { recursive: true, mode: 0o700 });
    writeOnce(join(objects, 'info/alternates'), `${resolve(repository.path, theirs)}\n`);
    return new WorkTree(repository.with({ GIT_OBJECT_DIRECTORY: objects }), folder, gitFolder);
  }

  get path(): string {
    return this.repository.path;
  }

  /** The user's index. During `git commit -a`, git names another one to its hooks. */
  get index(): string {
    const named = resolve(process.env.GIT_INDEX_FILE || join(this.gitFolder, 'index'));
    return isWithin(named, this.gitFolder) ? named : join(this.gitFolder, 'index');
  }

  /** Before the first commit, HEAD has no files. */
  async commit(revision: string): Promise<Version> {
    const hash = await this.repository.resolve(revision);
    if (!hash && revision !== 'HEAD')
      throw new InputError(
        `--base: ${this.path} has no commit ${JSON.stringify(revision)}. Fetch it, or see \`git log\` there.`,
      );
    const [tree = ''] = await this.repository.lines(
      hash ? ['rev-parse', `${hash}^{tree}`] : ['hash-object', '-t', 'tree', '/dev/null'],
    );
    return { hash: hash ?? tree, tree, subject: 'The baseline' };
  }

  /** The files as they are now, new ones too unless they are ignored; or only what is staged. */
  async snapshot(subject: string, { staged = false } = {}): Promise<Version> {
    const copy = join(this.folder, `index-${randomUUID()}`);
    const own = this.repository.with({ GIT_INDEX_FILE: copy });
    const git = (args: string[], input?: Buffer): Promise<Buffer> => own.git([...QUIET, ...args], input);
    try {
      if (existsSync(this.index)) copyIndex(this.index, copy);
      if (!staged) await this.addAll(git);
      const tree = (await git(['write-tree'])).toString().trim();
      return { hash: tree, tree, subject };
    } catch (error) {
      const what = staged ? 'its index cannot be read' : 'its files cannot be read';
      throw new InputError(`${this.path}: ${what} (${(error as Error).message}). See \`git status\` there.`);
    } finally {
      rmSync(copy, { force: true });
    }
  }

  async changedFiles(older: string, newer: string): Promise<string[]> {
    const names = await this.repository.git(['diff-tree', '-r', '-z', '--name-only', older, newer]);
    return names.toString().split('\0').filter(Boolean);
  }

  private async addAll(git: (args: string[], input?: Buffer) => Promise<Buffer>): Promise<void> {
    const listing = await git(['ls-files', '-v', '-z', '--cached', '--others', '--exclude-standard', ...NEVER_SOURCE]);
    const rows = listing.toString('latin1').split('\0').filter(Boolean);
    const update = async (flags: string[], isWanted: (row: string) => boolean): Promise<void> => {
      const paths = rows.filter(isWanted).map((row) => `${row.slice(2)}\0`);
      if (paths.length > 0)
        await git(['update-index', ...flags, '-z', '--stdin'], Buffer.from(paths.join(''), 'latin1'));
    };
    // A file that git has been told not to look at is tested as it is, unless a sparse checkout leaves it out.
    const isThere = (row: string): boolean =>
      existsSync(join(this.path, Buffer.from(row.slice(2), 'latin1').toString()));
    await update(['--no-assume-unchanged'], (row) => /^[a-z]/.test(row));
    await update(['--no-skip-worktree'], (row) => /^s/i.test(row) && isThere(row));
    if (rows.some((row) => !row.startsWith('?'))) await git(['add', '--update']);
    await update(['--add', '--remove', '--replace'], (row) => row.startsWith('?') && !row.endsWith('/'));
  }
}

/** git reads again each file that is as new as its index, so the copy must not be newer. */
function copyIndex(index: string, copy: string): void {
  const seconds = Math.floor(statSync(index).mtimeMs / 1000);
  copyFileSync(index, copy);
  utimesSync(copy, seconds, seconds);
}

/** Another guard may be reading it. */
function writeOnce(path: string, text: string): void {
  if (!existsSync(path) || readFileSync(path, 'utf8') !== text) writeFileSync(path, text);
}
