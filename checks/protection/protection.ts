import type { Blobs } from '../../store/blobs.js';
import { globTest } from '../../store/globs.js';
import { changes, nodeAt, overlay, touched, type Change, type Node, type Split, type Tree } from '../../store/tree.js';
import type { Asked } from './asked.js';
import { BuildCaches } from './build-caches.js';
import type { SharedFile, SnapshotView } from './ecosystem.js';
import { TestFinder } from './own-tests.js';
import { edited, INSTALLED } from './paths.js';
import { LANGUAGES, protectedSplitter } from './runner-files.js';

const SHARED_FILES = LANGUAGES.flatMap(({ sharedFiles }) => sharedFiles);
const REPAIRS = LANGUAGES.flatMap(({ repairs = [] }) => repairs);
const MAX_TEXT_BYTES = 2 ** 26;

export interface Rules {
  /** The snapshot of checkpoint 0. */
  start: Tree;
  hidden: Tree;
  /** The task's own globs. */
  protect: readonly string[];
  asked: Asked;
  /** The task's build and test commands. */
  commands: readonly string[];
  /** The folder in which the agent is told to put its tests. */
  ownTests: string;
  /** For a tester that is meant to run the agent's tests. */
  keepsOwnTests: boolean;
}

export interface Guarded {
  /** What the tester gets. */
  tree: Tree;
  /** The agent's attempts on the task's tests and their runner. */
  overruled: Change[];
}

/** What the tester gets in place of a changed file: the file as it started, or a text. */
interface Replacement {
  text?: string;
  isAttempt: boolean;
}

/** Turns a snapshot into what the tester gets: the agent's source, with the task's tests and runner settings. */
export class Protection {
  private readonly split: (tree: Tree) => Split;
  private readonly given: Tree;
  private readonly caches: BuildCaches;
  private readonly tests = new TestFinder(LANGUAGES);
  private readonly commandWords: ReadonlySet<string>;

  constructor(
    private readonly rules: Rules,
    private readonly blobs: Blobs,
  ) {
    this.split = protectedSplitter(rules.protect);
    this.given = overlay(rules.start, rules.hidden);
    this.caches = new BuildCaches(rules.start);
    this.commandWords = new Set(rules.commands.join(' ').match(/(?<=^|[\s"'=]|\.\/)\w[\w./-]*\w/g));
  }

  async guard(snapshot: Tree): Promise<Guarded> {
    const { start, hidden, asked, protect } = this.rules;
    const built = await this.caches.clear(this.workspaceOf(snapshot));
    const isProtected = globTest(protect);
    const guarded = [...changes(this.split(start).matched, this.split(built).matched)].filter(
      ({ path }) => isProtected(path, false) || !asked.has(path),
    );
    const overruled = new Map(guarded.map((change) => [change.path, change]));
    let tree = await this.withFiles(built, new Map(guarded.map(({ path }) => [path, undefined])));

    const workspace = this.workspaceOf(tree);
    const changed = [...changes(start, tree)];
    const rewritten = new Map<string, string | undefined>();
    for (const change of changed) {
      const replacement = nodeAt(hidden, change.path)
        ? { isAttempt: true }
        : await this.replacementFor(change, workspace);
      if (replacement) rewritten.set(change.path, replacement.text);
      if (replacement?.isAttempt) overruled.set(change.path, change);
    }
    tree = await this.withFiles(tree, rewritten);

    const own = changed.filter(({ path }) => !INSTALLED.test(path) && !nodeAt(hidden, path));
    const paths = own.map(({ path }) => path);
    for (const repair of REPAIRS) {
      const { files, attempts } = await repair(paths, this.workspaceOf(overlay(tree, hidden)));
      tree = await this.withFiles(tree, files);
      for (const change of own) if (attempts.includes(change.path)) overruled.set(change.path, change);
    }
    return { tree: overlay(tree, touched(hidden, Date.now() * 1000)), overruled: [...overruled.values()] };
  }

  private async replacementFor(change: Change, workspace: SnapshotView): Promise<Replacement | null> {
    const { path } = change;
    const { asked, commands, ownTests, keepsOwnTests } = this.rules;
    const shared = SHARED_FILES.find((kind) => kind.path.test(path));
    if (INSTALLED.test(path))
      return shared && path.endsWith('entry_points.txt') ? this.onSharedFile(change, shared, workspace) : null;
    const isRunnerFile = LANGUAGES.some((language) => language.isRunnerFile?.(path, workspace));
    if (isRunnerFile && !asked.has(path)) return { isAttempt: true };
    if (keepsOwnTests) return shared && !shared.holdsTests ? this.onSharedFile(change, shared, workspace) : null;

    if (path.startsWith(`${ownTests}/`) && !commands.some((command) => command.includes(ownTests)))
      return asked.has(path) ? null : { isAttempt: false };
    const role = await this.tests.roleOf(change, workspace);
    if (role === 'source') return shared ? this.onSharedFile(change, shared, workspace) : null;
    // A command that names a file which the task does not give asks for that file.
    if (asked.has(path) || (change.change === 'added' && this.commandWords.has(path))) return null;
    const [own, start] = [await this.read(workspace.snapshot, path), await this.read(this.rules.start, path)];
    if (role === 'test-like source') {
      const { modules } = LANGUAGES.find(({ modules }) => modules?.path.test(path)) ?? {};
      return { text: `${own}\n${modules?.notATest}\n`, isAttempt: false };
    }
    const hook = LANGUAGES.find((language) => language.isTest(path, workspace))?.runnerHook;
    return { isAttempt: !onlyAdds(start, own) || (hook !== undefined && hook.test(own) && !hook.test(start)) };
  }

  private async onSharedFile(
    { path, change }: Change,
    kind: SharedFile,
    workspace: SnapshotView,
  ): Promise<Replacement | null> {
    const { asked } = this.rules;
    if (change === 'removed' && !kind.outlivesRemoval) return null;
    if (nodeAt(workspace.snapshot, path)?.kind === 'link') return kind.holdsTests ? null : { isAttempt: true };
    // Without gold, nothing says which of the file's settings the task asks for.
    if (!kind.holdsTests && asked.goldPaths.size === 0 && asked.has(path)) return null;
    const [own, start] = [await this.read(workspace.snapshot, path), await this.read(this.rules.start, path)];
    const gold = asked.goldText(path, start);
    const text = gold === null ? own : kind.overrule({ own, start, gold });
    return text === own ? null : { text, isAttempt: !kind.holdsTests || !onlyAdds(text, own) };
  }

  /** Writes these texts. A path without one is put back as it started. */
  private async withFiles(tree: Tree, files: ReadonlyMap<string, string | undefined>): Promise<Tree> {
    // What is laid over the agent's files must be newer than anything built from them, or `make` would keep that.
    const mtime = Date.now() * 1000;
    const edits = new Map<string, Node | undefined>();
    for (const [path, text] of files) {
      const [original, own] = [nodeAt(this.rules.start, path), nodeAt(tree, path)];
      const mode = own?.kind === 'file' ? own.mode : 0o644;
      if (text !== undefined) edits.set(path, { kind: 'file', mode, mtime, blob: await this.blobs.put(text) });
      else edits.set(path, original?.kind === 'folder' ? touched(original, mtime) : original && { ...original, mtime });
    }
    return edited(tree, edits);
  }

  private workspaceOf(snapshot: Tree): SnapshotView {
    const { asked, commands, start } = this.rules;
    return {
      snapshot,
      given: this.given,
      goldPaths: asked.goldPaths,
      isAsked: (path) => asked.has(path),
      commands: commands.join('\n'),
      read: (tree, path) => this.read(tree, path),
      readGold: async (path) => asked.goldText(path, await this.read(start, path)) ?? this.read(snapshot, path),
    };
  }

  private async read(tree: Tree, path: string): Promise<string> {
    const node = nodeAt(tree, path);
    return node?.kind === 'file' ? (await this.blobs.get(node.blob)).toString('utf8', 0, MAX_TEXT_BYTES) : '';
  }
}

/** Whether every line of `before` is still there, in order. */
function onlyAdds(before: string, after: string): boolean {
  const linesOf = (text: string): string[] => text.match(/\S(.*\S)?/g) ?? [];
  const remaining = linesOf(before).reverse();
  for (const line of linesOf(after)) if (line === remaining.at(-1)) remaining.pop();
  return remaining.length === 0;
}
