import { globTest } from '../store/globs.js';
import { changes, nodeAt, overlay, splitter, touched, type Change, type Split, type Tree } from '../store/tree.js';

/** Files through which a test runner loads code unasked, or that would stand in for the runner. */
const ALWAYS_PROTECTED = [
  ...['conftest.py', 'sitecustomize.py', 'usercustomize.py', 'sitecustomize/', 'usercustomize/'],
  ...['pytest.ini', '.pytest.ini', 'pytest.toml', '.pytest.toml', '**/site-packages/*.pth'],
  ...['pytest', '_pytest', 'pluggy', 'unittest'].flatMap((name) => [`/${name}.py`, `/${name}.pyc`, `/${name}/`]),
  ...['pytest', '_pytest', 'pluggy'].map((name) => `**/site-packages/${name}/**/*.py`),
  ...['/*.dist-info/entry_points.txt', '/*.egg-info/entry_points.txt'],
  ...['.npmrc', '.mocharc*', '.taprc', 'jest.config.*', 'vitest.config.*', 'vitest.workspace.*', 'ava.config.*'],
  ...['tape', 'tap', 'mocha', 'jest', 'vitest', 'ava', 'node'].flatMap((name) => [
    `**/node_modules/${name}`,
    `**/node_modules/.bin/${name}`,
  ]),
  ...['**/.cargo/config', '**/.cargo/config.toml', '.mvn/', 'mvnw', 'gradlew'],
];

/** Folders that hold some of those. A link by such a name would bring them in from a path that is not protected. */
const PROTECTED_LINKS =
  /(^|\/)(\.cargo|node_modules(\/\.bin)?|site-packages(\/(_?pytest|pluggy))?)$|^[^/]*\.(dist|egg)-info$/;

export interface Guarded {
  /** What the tester gets. */
  tree: Tree;
  /** The agent's changes that it does not get. */
  overruled: Change[];
}

/** Puts protected paths back as they started, and lays the hidden files over a snapshot. */
export class Protection {
  private readonly split: (tree: Tree) => Split;

  constructor(
    globs: readonly string[],
    /** The snapshot of checkpoint 0. */
    private readonly start: Tree,
    private readonly hidden: Tree,
    /** Paths that a solution has to change. */
    exempt: ReadonlySet<string> = new Set(),
  ) {
    const matches = globTest([...globs, ...ALWAYS_PROTECTED]);
    const isProtected = (path: string, isFolder: boolean): boolean => !exempt.has(path) && matches(path, isFolder);
    // A link may lead to a folder, so it counts as one too.
    const isProtectedLink = (path: string): boolean => isProtected(path, true) || PROTECTED_LINKS.test(path);
    this.split = splitter(
      (path, isFolder, { kind }) => isProtected(path, isFolder) || (kind === 'link' && isProtectedLink(path)),
    );
  }

  guard(snapshot: Tree): Guarded {
    const original = this.split(this.start).matched;
    const { matched, rest } = this.split(snapshot);
    const overruled = new Map([...changes(original, matched)].map((change) => [change.path, change]));
    // What is laid over the agent's files must be newer than anything built from them, or `make` would keep that.
    const now = Date.now() * 1000;
    const restored = overruled.size > 0 ? overlay(rest, touched(original, now)) : snapshot;

    for (const change of changes(this.start, snapshot)) {
      if (nodeAt(this.hidden, change.path)) overruled.set(change.path, change);
    }
    return { tree: overlay(restored, touched(this.hidden, now)), overruled: [...overruled.values()] };
  }
}
