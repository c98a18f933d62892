import { doctestOf } from './protection/rust-tests.js';

const DOCTEST_NAME = / > doc > (\S+\.rs)(?: - (.*?))?(?: #(\d+))?$/;
const TITLE = /\(\s*(['"`])(.{1,300}?)\1\s*,/g;
const titlesByFile = new WeakMap<object, Map<string, Set<string>>>();
/** A body shorter than this, without its blanks, says too little to know a test by. */
const MIN_BODY = 12;

/** A test as its source shows it, whatever file it is in. */
export interface TestSource {
  /** Its name, from the first part that the source spells out. */
  title: string;
  /** Its code, without its title and layout; `null` if there is hardly any. */
  body: string | null;
  /** What its name says after that, such as a parameter or an assertion's number. */
  rest: string;
  path: string;
  /** Its lines as they are written. */
  code: string;
  /** False if only a group that holds it was found, so that the code is other tests' too. */
  isOwn: boolean;
}

interface Spot {
  at: number;
  word: string;
}

/** The parts of a test's name, from the outermost heading in. */
export function partsOf(name: string): string[] {
  return name.split(/ > |::/);
}

/** Finds a test by its name in source files, by path, in any language that indents its blocks. */
export function sourceOf(name: string, files: ReadonlyMap<string, string>): TestSource | null {
  if (DOCTEST_NAME.test(name)) return doctestSource(name, files);
  let best: { score: number; source: TestSource } | undefined;
  for (const [path, text] of files) {
    const parts = partsOf(name).flatMap((part) => titlesIn(part, path, files));
    const spots: (Spot & { part: number })[] = [];
    for (const [part, title] of parts.entries()) {
      const spot = /\.\w+$/.test(title) && path.endsWith(title) ? null : find(title, text, spots.at(-1)?.at ?? 0);
      if (spot) spots.push({ ...spot, part });
    }
    const stem = path.replace(/^.*\/|\.[^/]*$/g, '');
    const named = parts.findIndex((part) => part.split(/[/.]/).includes(stem));
    const last = spots.at(-1);
    const score = last
      ? 4 * (last.part + 1) + 2 * spots.length + Number(named >= 0)
      : Number(named === parts.length - 1);
    if (score <= (best?.score ?? 0)) continue;
    const source = last
      ? {
          title: parts.slice(spots[0]!.part).join(' > '),
          ...blockAt(last, text),
          isOwn: last.part === parts.length - 1,
          rest: parts.slice(last.part).join(' > ').slice(last.word.length),
        }
      : { title: parts.at(-1)!, body: essence(text.replaceAll(stem, '')), rest: '', code: text, isOwn: true };
    best = { score, source: { ...source, path } };
  }
  return best?.source ?? null;
}

/** Whether one test is the other under a new title. It may have gained code at its end. */
export function isRetitled(before: TestSource, after: TestSource): boolean {
  return before.body !== null && before.rest === after.rest && (after.body?.startsWith(before.body) ?? false);
}

/** Mocha joins the titles of a test and its groups with spaces. The strings in its file show where each ends. */
function titlesIn(joined: string, path: string, files: ReadonlyMap<string, string>): string[] {
  if (!joined.includes(' ')) return [joined];
  const byPath = titlesByFile.get(files) ?? new Map<string, Set<string>>();
  const titles = byPath.get(path) ?? new Set([...files.get(path)!.matchAll(TITLE)].map(([, , title = '']) => title));
  titlesByFile.set(files, byPath.set(path, titles));
  const parts: string[] = [];
  for (const words = joined.split(' '); words.length > 0;) {
    const last = words.findLastIndex((_, at) => titles.has(words.slice(0, at + 1).join(' ')));
    if (last < 0) return [joined];
    parts.push(words.splice(0, last + 1).join(' '));
  }
  return parts;
}

/** Where a title stands in quotes, as a function's name, or as a word of a shell script. */
function find(title: string, text: string, from: number): Spot | null {
  const plain = title.replace(/ #\d+$/, '');
  for (const word of new Set([plain, plain.replace(/[[(/].*$/s, '')])) {
    if (word === '' || !text.includes(word, from)) continue;
    const literal = word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
    const shapes = [
      String.raw`(?<=\b(?:def|func|fn|void|class|mod) )${literal}\b`,
      String.raw`(?<=(?<!\b(?:from|require|import))[( ]\s{0,40}(['"\`]))${literal}(?=\1)`,
      String.raw`(?<=^\w+ |ok (?:\S+ )?- )${literal}(?=[ "']|$)`,
    ];
    for (const shape of shapes) {
      const pattern = new RegExp(shape, 'gm');
      pattern.lastIndex = from;
      const match = pattern.exec(text);
      if (match) return { at: match.index, word };
    }
  }
  return null;
}

function blockAt({ at, word }: Spot, text: string): Pick<TestSource, 'body' | 'code'> {
  let start = text.lastIndexOf('\n', at) + 1;
  // A formatter may have put the title on a line of its own.
  if (/^\s*['"`]$/.test(text.slice(start, at)) && start > 1) start = text.lastIndexOf('\n', start - 2) + 1;
  const [first = '', ...lines] = (text.slice(start, at) + text.slice(at + word.length)).split('\n', 2000);
  const indentOf = (line: string): number => line.search(/\S/);
  const end = lines.findIndex(
    (line) => line.trim() !== '' && indentOf(line) <= indentOf(first) && !/^\s*(\)[^;]*[:{]|\{)\s*$/.test(line),
  );
  const block = lines.slice(0, end < 0 ? undefined : end).join('\n');
  const attributes = /(?:^[ \t]*(?:@|#\[).*\n)*(?![^])/m.exec(text.slice(Math.max(0, start - 1000), start))?.[0] ?? '';
  const closing = /^\s*[)}]/.test(lines[end] ?? '') && block.trim() !== '' ? lines[end]! : '';
  const own = text.slice(start, start + word.length + first.length + 1 + block.length);
  return {
    body: essence(block.trim() === '' ? first : block),
    code: `${attributes}${own.trimEnd()}\n${closing}`.trimEnd(),
  };
}

function doctestSource(name: string, files: ReadonlyMap<string, string>): TestSource | null {
  const [, file = '', item = '', nth = '1'] = DOCTEST_NAME.exec(name) ?? [];
  for (const [path, text] of files) {
    const code = `/${path}`.endsWith(`/${file}`) ? doctestOf(text, item, Number(nth)) : null;
    if (code !== null) return { title: `${item} #${nth}`, body: essence(code), rest: '', path, code, isOwn: true };
  }
  return null;
}

function essence(code: string): string | null {
  const bare = code
    .replace(/['`]/g, '"')
    .replace(/[\s;]/g, '')
    .replace(/,(?=[)\]}]|$)/g, '');
  return bare.length < MIN_BODY ? null : bare;
}
