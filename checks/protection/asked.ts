import { posix } from 'node:path';
import { applyPatch, parsePatch } from 'diff';
import { globTest } from '../../store/globs.js';
import type { PathTest } from '../../store/tree.js';

const PATCHED_PATH =
  /^(?:(?:\+\+\+|---) [^/\s]+\/|(?:rename|copy) (?:from|to) |diff --git "?a\/\S+ "?b\/)([^\t\r\n]+)/gm;

/** What a task asks the agent to write, going by its gold patches and its units' `scope`. */
export class Asked {
  readonly goldPaths = new Set<string>();
  /** Each patch, cut into one part for each file. */
  private readonly parts = new Map<string, string[]>();
  private readonly isInScope: PathTest;
  private readonly namedFiles: PathTest;

  constructor(patches: readonly string[] = [], scope: readonly string[] = []) {
    for (const part of patches.flatMap((patch) => patch.split(/^(?=diff --git |--- .*\r?\n\+\+\+ )/m))) {
      for (const path of new Set([...part.matchAll(PATCHED_PATH)].map(([, path = '']) => unquoted(path)))) {
        this.goldPaths.add(path);
        if (part.startsWith('--- ')) this.parts.set(path, [...(this.parts.get(path) ?? []), part]);
      }
    }
    // `src/**` says where the source is. It does not ask for a `src/conftest.py`, nor for tests beside the source.
    this.isInScope = globTest(scope.filter((glob) => /^!|test|spec|config/i.test(glob)));
    this.namedFiles = globTest([...scope.filter((glob) => !posix.basename(glob).includes('*')), '!*/']);
  }

  has(path: string): boolean {
    return this.goldPaths.has(path) || this.isInScope(path, false) || this.namedFiles(path, false);
  }

  /** A file with every gold patch applied, or `null` if they do not apply. */
  goldText(path: string, start: string): string | null {
    const waiting = [...(this.parts.get(path) ?? [])];
    let text = start;
    // Patches are not stored in the order of the graph, so each turn takes the first that fits.
    while (waiting.length > 0) {
      const results = waiting.map((part) => applied(text, part));
      const next = results.findIndex((result) => result !== false);
      if (next < 0) return null;
      text = results[next] as string;
      waiting.splice(next, 1);
    }
    return text;
  }
}

/** git quotes a path that is not ASCII, and writes those bytes in octal. */
function unquoted(path: string): string {
  if (!path.endsWith('"')) return path;
  const decoded = (bytes: string): string =>
    Buffer.from(
      bytes
        .split('\\')
        .slice(1)
        .map((byte) => parseInt(byte, 8)),
    ).toString();
  return path.replace(/^"|"$/g, '').replace(/(\\[0-7]{3})+/g, decoded);
}

function applied(text: string, part: string): string | false {
  try {
    const [patch] = parsePatch(part);
    return patch && !(part.startsWith('--- /dev/null') && text !== '') ? applyPatch(text, patch) : false;
  } catch {
    return false;
  }
}
