import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, relative, resolve } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { AGENT_TESTS, claimFile, CLAIMS, PLANS, REQUIREMENTS } from '../workspace-contract.js';

const MAX_TEXT_BYTES = 8 * 2 ** 20;
/** A file that changed this lately may change again with no new time stamp. */
const CLOCK_GRAIN_MS = 2000;
const CONTRACT_FOLDERS = [REQUIREMENTS, CLAIMS, PLANS, AGENT_TESTS];

export const isInContractFolder = (path: string): boolean => CONTRACT_FOLDERS.includes(path.split('/')[0]!);

/** By path: where a copy of the file is kept. Equal files have the same copy. */
export type Snapshot = ReadonlyMap<string, string>;

/** The agent's files, with snapshots that need no git, since an image may have none. */
export class Workspace {
  readonly root: string;
  private readonly copies = fs.mkdtempSync(join(tmpdir(), 'pawl-agent-'));
  private readonly copyByStamp = new Map<string, string>();

  constructor(root: string) {
    this.root = fs.realpathSync(root);
  }

  /** `null` unless it is a plain file of a size that can be read. */
  read(path: string): string | null {
    const size = this.sizeOf(path);
    return size !== null && size <= MAX_TEXT_BYTES ? fs.readFileSync(resolve(this.root, path), 'utf8') : null;
  }

  write(path: string, content: string): void {
    const file = resolve(this.root, path);
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
  }

  remove(path: string): void {
    fs.rmSync(join(this.root, path), { recursive: true, force: true });
  }

  isClaimed(id: string): boolean {
    return Boolean(this.sizeOf(claimFile(id)));
  }

  /** Where a path leads, from the root, with links followed. */
  locate(path: string): string {
    const real = (file: string): string =>
      fs.existsSync(file) ? fs.realpathSync(file) : join(real(dirname(file)), basename(file));
    return relative(this.root, real(resolve(this.root, path)));
  }

  /** Files and links, but for those that git would ignore. */
  files(folder = '', outer: [string, Ignore][] = []): string[] {
    const own = this.read(`${folder}.gitignore`);
    const rules = own ? [...outer, [folder, ignore({ allowRelativePaths: true }).add(own)] as [string, Ignore]] : outer;
    return fs.readdirSync(join(this.root, folder), { withFileTypes: true }).flatMap((entry) => {
      const path = `${folder}${entry.name}${entry.isDirectory() ? '/' : ''}`;
      const verdicts = rules.map(([base, rule]) => rule.test(path.slice(base.length)));
      const ignored = verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored;
      if (entry.name === '.git' || (ignored && entry.name !== '.gitignore' && !isInContractFolder(path))) return [];
      if (entry.isDirectory()) return this.files(path, rules);
      return entry.isFile() || entry.isSymbolicLink() ? [path] : [];
    });
  }

  snapshot(): Snapshot {
    return new Map(this.files().map((path) => [path, this.copyOf(join(this.root, path))]));
  }

  /** Sets the chosen paths back as they were, and names those that had changed. */
  restore(snapshot: Snapshot, chosen: (path: string) => boolean = () => true): string[] {
    // New rules could hide files, or show ignored ones as new, so the rules go back first.
    const isRules = (path: string): boolean => basename(path) === '.gitignore';
    let now = this.snapshot();
    const rules = changesBetween(snapshot, now).filter((path) => isRules(path) && chosen(path));
    this.putBack(snapshot, rules);
    if (rules.length > 0) now = this.snapshot();
    const others = changesBetween(snapshot, now).filter(chosen);
    this.putBack(snapshot, others);
    return [...rules, ...others];
  }

  close(): void {
    fs.rmSync(this.copies, { recursive: true, force: true });
  }

  /** `null` unless it is a plain file. */
  private sizeOf(path: string): number | null {
    const file = resolve(this.root, path);
    const stats = fs.existsSync(file) && fs.statSync(file);
    return stats && stats.isFile() ? stats.size : null;
  }

  private putBack(snapshot: Snapshot, paths: string[]): void {
    // What is new goes first, since a file may stand where a folder was.
    for (const path of paths) if (!snapshot.has(path)) this.remove(path);
    for (const path of paths.filter((path) => snapshot.has(path))) {
      this.remove(path);
      copyEntry(snapshot.get(path)!, join(this.root, path));
    }
  }

  private copyOf(file: string): string {
    const stats = fs.lstatSync(file);
    const stamp = [file, stats.ino, stats.size, stats.ctimeMs].join();
    const known = this.copyByStamp.get(stamp);
    if (known && fs.existsSync(known)) return known;
    const content = stats.isSymbolicLink() ? fs.readlinkSync(file) : fs.readFileSync(file);
    const copy = join(this.copies, `${createHash('sha256').update(content).digest('hex')}-${stats.mode}`);
    if (!fs.lstatSync(copy, { throwIfNoEntry: false })) copyEntry(file, copy);
    if (Date.now() - stats.ctimeMs > CLOCK_GRAIN_MS) this.copyByStamp.set(stamp, copy);
    return copy;
  }
}

export function changesBetween(before: Snapshot, after: Snapshot): string[] {
  return [...new Set([...before.keys(), ...after.keys()])].filter((path) => before.get(path) !== after.get(path));
}

function copyEntry(from: string, to: string): void {
  fs.mkdirSync(dirname(to), { recursive: true });
  if (fs.lstatSync(from).isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(from), to);
  else fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
}
