import { posix } from 'node:path';
import { toText } from '../../store/names.js';
import { definedIn, withoutCommentsAndStrings } from '../../tasks/source/definitions.js';
import type { Edge } from './edges.js';
import { changedPaths, isText, type Code } from './code.js';

export const SOURCE = /\.([cm]?[jt]sx?|pyi?|go|rs|java|kt|scala|cs|swift|rb|php|c|cc|cpp|h|hpp|sh)$/;
/** In these languages a file sees the others of its folder without naming them. */
const SHARED_FOLDER = /\.(go|java|kt|scala|cs|swift)$/;
const FOLDER_ENTRY = /^(index|__init__|mod|lib|main)$/;
const WORD = /[A-Za-z_$][\w$]*/g;

interface Definition {
  unit: number;
  path: string;
}

/** A possible edge for each use or extension of a symbol that an earlier unit defined. `states` starts with the base. */
export async function symbolEdges(states: readonly Code[]): Promise<Edge[]> {
  const definitions = new Map<string, Definition[]>();
  const edges: Edge[] = [];
  for (let unit = 0; unit < states.length - 1; unit++) {
    for (const path of changedPaths(states[unit]!, states[unit + 1]!)) {
      const [before, after] = [states[unit]!.get(path)?.content ?? '', states[unit + 1]!.get(path)];
      if (!SOURCE.test(path) || !isText(after)) continue;
      const [known, defined] = [await definedIn(path, before), await definedIn(path, after.content)];
      const canSee = (other: string): boolean => other === path || namesModule(path, after.content, other);
      for (const symbol of newWords(path, before, after.content)) {
        const earlier = definitions.get(symbol) ?? [];
        const source = earlier.findLast((one) => (defined.has(symbol) ? one.path === path : canSee(one.path)));
        if (source && source.unit !== unit) {
          edges.push({ from: source.unit, to: unit, evidence: { kind: 'symbol', symbol, file: toText(path) } });
        }
        if (defined.has(symbol) && !known.has(symbol)) definitions.set(symbol, [...earlier, { unit, path }]);
      }
    }
  }
  return edges;
}

function newWords(path: string, before: string, after: string): Set<string> {
  const old = new Set(withoutCommentsAndStrings(path, before).split('\n'));
  const lines = withoutCommentsAndStrings(path, after).split('\n');
  return new Set(lines.flatMap((line) => (old.has(line) ? [] : (line.match(WORD) ?? []))));
}

/** A name alone proves little, so the file must also name the module that defines it. */
function namesModule(path: string, content: string, definer: string): boolean {
  const { dir, name } = posix.parse(definer);
  const isByFolder = SHARED_FOLDER.test(definer) || FOLDER_ENTRY.test(name);
  if (isByFolder && posix.dirname(path) === posix.dirname(definer)) return true;
  const words = new Set(content.match(/[\w-]+/g));
  return words.has(name) || (isByFolder && words.has(posix.basename(dir)));
}
