import { posix } from 'node:path';
import { toText } from '../../store/names.js';
import type { Link } from './edges.js';
import { changedPaths, isText, type Code } from './history.js';

const SOURCE = /\.([cm]?[jt]sx?|pyi?|go|rs|java|kt|scala|cs|swift|rb|php|c|cc|cpp|h|hpp|sh)$/;
const HASH_COMMENTS = /\.(pyi?|rb|sh)$/;
/** In these languages a file sees the others of its folder without naming them. */
const SHARED_FOLDER = /\.(go|java|kt|scala|cs|swift)$/;
const FOLDER_ENTRY = /^(index|__init__|mod|lib|main)$/;
const STRINGS = String.raw`"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const WORD = /[A-Za-z_$][\w$]*/g;
const DEFINITIONS = [
  /\b(?:function\*?|def|fn|fun|class|interface|struct|enum|trait|record|type)[ \t]+([\w$]+)/g,
  /^func (?:\([^()\n]*\) )?(\w+)/gm,
  /^(?:export |pub )?(?:const|let|var|static) ([\w$]+)\b(?![^\n]*\brequire\()/gm,
  /\b(?:exports|prototype)\.([\w$]+) *=/g,
  /^([A-Za-z_]\w*)(?: *=(?!=)|\(\) *\{)/gm,
  /^[ \t]*(?:public|protected) [^=(\n]*?\b(\w+)\(/gm,
];

interface Definition {
  unit: number;
  path: string;
}

/** Source text without its comments and strings. */
function bare(path: string, content: string): string {
  const comments = HASH_COMMENTS.test(path) ? '#.*' : String.raw`//.*|/\*[^]*?(?:\*/|$)`;
  return content.replace(new RegExp(`${STRINGS}|${comments}`, 'g'), ' ');
}

export function definedIn(path: string, content: string): Set<string> {
  const text = bare(path, content);
  const names = DEFINITIONS.flatMap((pattern) => [...text.matchAll(pattern)].map(([, name]) => name!));
  return new Set(names.filter((name) => name.length > 2 && !name.startsWith('__')));
}

/** An edge for each use or extension of a symbol that an earlier unit defined. `states` starts with the base. */
export function symbolLinks(states: readonly Code[], isExcluded: (path: string) => boolean): Link[] {
  const definitions = new Map<string, Definition[]>();
  const links: Link[] = [];
  for (let unit = 0; unit < states.length - 1; unit++) {
    for (const path of changedPaths(states[unit]!, states[unit + 1]!)) {
      const [before, after] = [states[unit]!.get(path)?.content ?? '', states[unit + 1]!.get(path)];
      if (!SOURCE.test(path) || isExcluded(path) || !isText(after)) continue;
      const [known, defined] = [definedIn(path, before), definedIn(path, after.content)];
      const canSee = (other: string): boolean => other === path || reaches(path, after.content, other);
      for (const symbol of newWords(path, before, after.content)) {
        const earlier = definitions.get(symbol) ?? [];
        const source = earlier.findLast((one) => (defined.has(symbol) ? one.path === path : canSee(one.path)));
        if (source && source.unit !== unit) {
          links.push({ from: source.unit, to: unit, evidence: { kind: 'symbol', symbol, file: toText(path) } });
        }
        if (defined.has(symbol) && !known.has(symbol)) definitions.set(symbol, [...earlier, { unit, path }]);
      }
    }
  }
  return links;
}

function newWords(path: string, before: string, after: string): Set<string> {
  const old = new Set(bare(path, before).split('\n'));
  const lines = bare(path, after).split('\n');
  return new Set(lines.flatMap((line) => (old.has(line) ? [] : (line.match(WORD) ?? []))));
}

/** A name alone proves little, so the file must also name the module that defines it. */
function reaches(path: string, content: string, definer: string): boolean {
  const { dir, name } = posix.parse(definer);
  const isByFolder = SHARED_FOLDER.test(definer) || FOLDER_ENTRY.test(name);
  if (isByFolder && posix.dirname(path) === posix.dirname(definer)) return true;
  const words = new Set(content.match(/[\w-]+/g));
  return words.has(name) || (isByFolder && words.has(posix.basename(dir)));
}
