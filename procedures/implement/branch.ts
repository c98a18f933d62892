import { rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { InputError } from '../../dags/input-error.js';
import type { Blobs } from '../../store/blobs.js';
import type { FlatTree } from '../../store/flat-tree.js';
import type { FileNode, LinkNode } from '../../store/tree.js';
import type { Repository } from '../../tasks/history/repository.js';
import { TRAILERS, type EarlierCommit } from './commit-message.js';
import type { Implementing } from './events.js';

const CREATED = 'pawl implement: created';
const NO_HOOKS = ['-c', 'core.hooksPath=/dev/null', '-c', 'core.fsmonitor=false', '-c', 'core.splitIndex=false'];

type Identity = Pick<Implementing, 'author' | 'committer'>;

/** The one ref that Pawl writes in a user's repository. It adds objects too, and touches nothing else. */
export class Branch {
  private readonly ref: string;

  constructor(
    private readonly repository: Repository,
    readonly name: string,
  ) {
    this.ref = `refs/heads/${name}`;
  }

  /** Where a run would start, and what earlier runs have merged. It throws unless the branch is new or Pawl's own. */
  async inspect(): Promise<{ start: string; isNew: boolean; commits: EarlierCommit[] }> {
    const { repository, name, ref } = this;
    const isValid = await repository.git(['check-ref-format', ref]).then(
      () => !/^-|^HEAD$|^@$/.test(name),
      () => false,
    );
    if (!isValid)
      throw new InputError(
        `--branch: git allows no branch named ${JSON.stringify(name)}. Try one such as pawl/search.`,
      );
    const tip = await repository.resolve(ref);
    if (!tip) {
      const others = await repository.lines(['for-each-ref', '--format=%(refname)', 'refs/heads']);
      const inTheWay = others.find((other) => other.startsWith(`${ref}/`) || ref.startsWith(`${other}/`));
      if (inTheWay)
        throw new InputError(
          `--branch: git cannot have ${name} beside ${inTheWay.slice('refs/heads/'.length)}. Choose another name.`,
        );
      const start = await repository.resolve('HEAD');
      if (!start) throw new InputError(`${repository.path}: it has no commit yet. Commit the project first.`);
      return { start, isNew: true, commits: [] };
    }
    // A clone has no reflog of Pawl's, but the branch's own commits tell.
    const [created, reason] =
      (await repository.lines(['reflog', 'show', '--format=%H%x00%gs', ref, '--'])).at(-1)?.split('\0') ?? [];
    const commits = await this.commitsSince(reason === CREATED ? created! : 'HEAD');
    if (commits.length === 0 && reason !== CREATED)
      throw new InputError(`--branch: ${name} exists, and Pawl did not make it. Choose a new name.`);
    const fault = await this.whyInUse();
    if (fault) throw new InputError(`--branch: ${fault}`);
    return { start: tip, isNew: false, commits };
  }

  /** Makes the branch point at the last of these commits. It may be at any of them, or not exist yet. */
  async advance(commits: readonly string[]): Promise<void> {
    const [now, wanted] = [await this.repository.resolve(this.ref), commits.at(-1)!];
    if (now === wanted) return;
    const moved = `${this.name} has been moved by someone else, or by a later run. To carry on from where it is, run \`pawl implement\` again. This run's work is at ${wanted}.`;
    const fault = now && !commits.includes(now) ? moved : await this.whyInUse();
    if (fault) throw new InputError(fault);
    const reason = now ? 'pawl implement: merged' : CREATED;
    await this.repository.git([
      ...NO_HOOKS,
      'update-ref',
      '--create-reflog',
      '-m',
      reason,
      this.ref,
      wanted,
      now ?? '',
    ]);
  }

  /** Makes a commit that differs from its parent as `after` does from `before`. `index` is a path for a scratch file. */
  async commit(
    { parent, before, after, message }: { parent: string; before: FlatTree; after: FlatTree; message: string },
    { author, committer }: Identity,
    { blobs, index }: { blobs: Blobs; index: string },
  ): Promise<string> {
    const own = this.repository.with({
      ...{ GIT_INDEX_FILE: index, GIT_AUTHOR_NAME: author.name, GIT_AUTHOR_EMAIL: author.email },
      ...{ GIT_COMMITTER_NAME: committer.name, GIT_COMMITTER_EMAIL: committer.email },
    });
    const git = async (args: string[], input?: string | Buffer): Promise<string> =>
      (await own.git([...NO_HOOKS, ...args], input)).toString().trim();
    const rows = [...before.keys()].filter((path) => !after.has(path)).map((path) => `0 ${parent}\t${path}\0`);
    for (const [path, node] of after) {
      if (isSameLeaf(before.get(path), node)) continue;
      const bytes = node.kind === 'file' ? await blobs.get(node.blob) : Buffer.from(node.target, 'latin1');
      rows.push(`${modeOf(node)} ${await git(['hash-object', '-w', '--no-filters', '--stdin'], bytes)}\t${path}\0`);
    }
    // A killed run may have left these.
    for (const stale of [index, `${index}.lock`]) rmSync(stale, { force: true });
    await git(['read-tree', parent]);
    await git(['update-index', '-z', '--index-info'], Buffer.from(rows.join(''), 'latin1'));
    return git(['-c', 'i18n.commitEncoding=UTF-8', 'commit-tree', '-p', parent, await git(['write-tree'])], message);
  }

  private async commitsSince(start: string): Promise<EarlierCommit[]> {
    const trailers = Object.values(TRAILERS).map((key) => `%(trailers:key=${key},valueonly,unfold,separator=%x20)`);
    const format = `--format=${['%H', '%s', ...trailers].join('%x00')}`;
    const rows = await this.repository.lines([
      'rev-list',
      '--reverse',
      '--encoding=UTF-8',
      `--grep=^${TRAILERS.branch}:`,
      format,
      this.ref,
      `^${start}`,
      '--',
    ]);
    return rows.flatMap((row) => {
      const [commit = '', subject = '', branch, id = '', verified] = row.split('\0');
      const verifiedBy = verified === 'command' || verified === 'tests' ? verified : null;
      return branch === this.name ? [{ commit, subject, id, verifiedBy }] : [];
    });
  }

  /** Moving a branch that is checked out would make its work tree seem to undo the new commits. */
  private async whyInUse(): Promise<string | null> {
    const isCheckedOut = (await this.repository.lines(['worktree', 'list', '--porcelain'])).includes(
      `branch ${this.ref}`,
    );
    return isCheckedOut
      ? `${this.name} is checked out. Switch to another branch, or look at it with \`git switch --detach ${this.name}\`.`
      : null;
  }
}

/** What git ignores in this repository, beside what its `.gitignore` files name. */
export async function excludesIn(repository: Repository): Promise<string> {
  const usual = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git/ignore');
  const files = [
    ...(await repository.lines(['config', '--type=path', `--default=${usual}`, 'core.excludesFile'])),
    ...(await repository.lines(['rev-parse', '--git-path', 'info/exclude'])),
  ];
  return (
    await Promise.all(files.map((file) => readFile(resolve(repository.path, file), 'utf8').catch(() => '')))
  ).join('\n');
}

/** Whom git would name in a commit of the user's own. */
export async function identityIn(repository: Repository): Promise<Identity> {
  const variables = Object.entries(process.env).filter(([name]) => /^GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL)$/.test(name));
  const own = repository.with(Object.fromEntries(variables) as Record<string, string>);
  const personOf = async (role: string): Promise<Identity['author']> => {
    const [line = ''] = await own.lines(['var', `GIT_${role}_IDENT`]).catch(() => []);
    const [, name, email] = /^(.*) <(.*)> /.exec(line) ?? [];
    if (name === undefined || email === undefined)
      throw new InputError(
        `${repository.path}: git does not know who you are. Set user.name and user.email with \`git config\`.`,
      );
    return { name, email };
  };
  return { author: await personOf('AUTHOR'), committer: await personOf('COMMITTER') };
}

export function isSameLeaf(a: FileNode | LinkNode | undefined, b: FileNode | LinkNode | undefined): boolean {
  const keyOf = (node?: FileNode | LinkNode): string | undefined =>
    node && `${modeOf(node)} ${node.kind === 'file' ? node.blob : node.target}`;
  return keyOf(a) === keyOf(b);
}

function modeOf(node: FileNode | LinkNode): string {
  return node.kind === 'link' ? '120000' : node.mode & 0o100 ? '100755' : '100644';
}
