import { diffLines } from 'diff';
import { withEarlierRustTests } from '../../../checks/protection/rust-tests.js';
import type { Blobs } from '../../../store/blobs.js';
import { unflatten } from '../../../store/flat-tree.js';
import { fromText } from '../../../store/names.js';
import { changes, nodeAt, overlay, splitter, type Change, type FileNode, type Tree } from '../../../store/tree.js';
import { languageOf } from '../../../tasks/source/parse.js';
import type { TestFiles } from '../../history/test-files.js';
import { EditedFiles } from './edited-files.js';
import { TestData } from './test-data.js';

/** A result holds the texts of every changed file, so only a few are kept. */
const PAIRS_KEPT = 8;

type OfPair<Value> = (older: Tree, newer: Tree) => Promise<Value>;

/** Compares the tests of two commits: their test files, the tests inside their Rust files, and their test data. */
export class TestComparison {
  readonly edits: OfPair<EditedFiles> = withRecentResults((older, newer) => this.readEdits(older, newer));
  private readonly changedData = withRecentResults((older, newer) => this.findChangedData(older, newer));
  private readonly data: TestData;

  constructor(
    private readonly blobs: Blobs,
    private readonly testFiles: TestFiles,
  ) {
    this.data = new TestData(blobs, testFiles.has);
  }

  /** Adding a file edits no existing test, unless the runner loads that file for every test. */
  async areEdited(older: Tree, newer: Tree): Promise<boolean> {
    const isEdit = ({ path, change }: Change): boolean => change !== 'added' || path.endsWith('conftest.py');
    if ([...changes(this.testFiles.of(older), this.testFiles.of(newer))].some(isEdit)) return true;
    return [...changes(await this.withEarlierTests(newer, older), newer)].some(isEdit);
  }

  /** Whether the tests changed by more than added lines. */
  async areRewritten(older: Tree, newer: Tree): Promise<boolean> {
    const { tests } = await this.edits(older, newer);
    const losesLines = ([path, text]: [string, string]): boolean =>
      diffLines(text, tests.newer.get(path) ?? '', { maxEditLength: 2000 })?.some(({ removed }) => removed) ?? true;
    return [...tests.older].some(losesLines) || (await this.withEarlierData(newer, older)) !== null;
  }

  /** The newer code with the older tests. Where the code has renamed something since, those tests use the new name. */
  async withEarlierTests(newer: Tree, older: Tree): Promise<Tree> {
    if (newer === older) return newer;
    let tree = this.testFiles.swapped(newer, older);
    const data = await this.changedData(older, newer);
    if (data.size > 0) {
      const split = splitter((path, isFolder) => !isFolder && data.has(path));
      tree = overlay(split(tree).rest, split(older).matched);
    }
    const { tests, renames } = await this.edits(older, newer);
    const rewritten = new Map<string, FileNode>();
    for (const [path, text] of tests.older) {
      const [renamed, later] = [renames.appliedTo(text, tests.newer), tests.newer.get(path)];
      const isWhole = this.testFiles.has(path) || data.has(path);
      if (isWhole ? renamed === text : later === undefined) continue;
      const blob = await this.blobs.put(isWhole ? renamed : withEarlierRustTests(later ?? '', renamed));
      rewritten.set(fromText(path), { ...(nodeAt(tree, path) as FileNode), blob });
    }
    return overlay(tree, unflatten(rewritten));
  }

  /** The newer code and tests, with only the golden files and fixtures as they were; `null` if none has changed. */
  async withEarlierData(newer: Tree, older: Tree): Promise<Tree | null> {
    const data = await this.changedData(older, newer);
    const isData = (path: string): boolean =>
      data.has(path) || (this.testFiles.has(path) && TestData.hasDataType(path));
    const changed = [...changes(older, newer)].filter(({ path, change }) => change === 'changed' && isData(path));
    const earlier = changed.map(({ path }) => [fromText(path), nodeAt(older, path)!] as const);
    return changed.length > 0 ? overlay(newer, unflatten(earlier)) : null;
  }

  private readEdits(older: Tree, newer: Tree): Promise<EditedFiles> {
    const paths = [...changes(older, newer)].map(({ path }) => path);
    return EditedFiles.read(paths, [older, newer], this.blobs, this.testFiles.has);
  }

  private async findChangedData(older: Tree, newer: Tree): Promise<ReadonlySet<string>> {
    const all = [...changes(older, newer)].map(({ path }) => path);
    const others = all.filter((path) => !this.testFiles.has(path));
    const named = new Set(TestData.named(others));
    const rest = others.filter((path) => !named.has(path));
    // If a test changes with what it reads and no code does, then what it reads is the thing under test.
    const isUnderTest = others.length < all.length && !rest.some((path) => languageOf(path));
    return isUnderTest ? named : new Set([...named, ...(await this.data.readByTests(rest, older))]);
  }
}

/** An audit asks about one pair of commits several times in a row. */
function withRecentResults<Value>(compute: OfPair<Value>): OfPair<Value> {
  let recent: { older: Tree; newer: Tree; value: Value }[] = [];
  return async (older, newer) => {
    const known = recent.find((entry) => entry.older === older && entry.newer === newer);
    if (known) return known.value;
    const value = await compute(older, newer);
    recent = [{ older, newer, value }, ...recent].slice(0, PAIRS_KEPT);
    return value;
  };
}
