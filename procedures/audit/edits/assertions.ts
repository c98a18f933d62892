import { withoutLiterals } from '../../../checks/protection/code-text.js';
import type { TestSource } from '../../../checks/test-source.js';
import { commentsAndStrings } from '../../../tasks/source/definitions.js';
import type { Texts, Versions } from './renames.js';

const ASSERTION = new RegExp(
  [
    String.raw`\b(?:_|debug_|prop_)?assert(?:\b|\w*[!(])`,
    String.raw`(?<![.\w])(?:expect|verify)\w*[(.]|\.should\b|\brequire\.[A-Z]\w*\(`,
    String.raw`\b(?:EXPECT|ASSERT|TEST_ASSERT|BOOST_(?:CHECK|TEST|REQUIRE)|REQUIRE|CHECK)\w*\(`,
    String.raw`\b(?:raises|warns|fail|throws|rejects|(?:deep|strict|deepStrict|not\w*)Equal|equal)\(`,
    String.raw`\bt\.(?:Error|Fatal|Fail|is|not|ok|true|false|truthy|falsy|same|like|match|regex|snapshot|throws)\w*\(`,
  ].join('|'),
  'g',
);
/** These hold for nearly any result, so one that takes the place of a real assertion does not make up for it. */
const NEARLY_ALWAYS_TRUE =
  /toBeDefined|toBeTruthy|isnotNone$|assert(?:Is)?NotN(?:ull|one)|^(?:assert\w*?(?:\.ok)?!?|t\.ok)\(?(?:true|True|1)\)?$|^expect\(true\)/;
/** It may check a comparison that was made just before, or only that there is a result. */
const BARE_NAME = /^(?:assert(?:\.ok|True)?|t\.ok)!?\(?\w+\)?$/;
/** What an assertion is about: its strings and numbers, and the properties that it reads. */
const VALUE = /"[^"]*"|(?<![\w.])\d[\d.]*|(?<=\.)(?!not\b|to\b|be\b)[a-z_]\w*(?![\w(])/gi;
const CALL = /[\w$]+(?=!?\()/g;

export interface Weakening {
  before: number;
  after: number;
}

/** The assertions that a piece of test code runs, each without its layout. */
export function assertionsIn({ path, code }: Pick<TestSource, 'path' | 'code'>): string[] {
  const isDoctest = /^\s*\/\/[/!] *(```|~~~)/.test(code);
  if (isDoctest && /^.*no_run/.test(code)) return [];
  const text = isDoctest ? code.replace(/^\s*\/\/[/!]/gm, '') : code;
  const bare = untilReturn(withoutLiterals(text, commentsAndStrings(path)));
  const found: string[] = [];
  let end = 0;
  for (const { index } of bare.matchAll(ASSERTION)) {
    if (index < end || /\b(?:const|let|var|import|def|fn) +$/.test(bare.slice(Math.max(0, index - 10), index)))
      continue;
    end = statementEnd(bare, index);
    found.push(withoutLayout(withoutComments({ path, code: text.slice(index, end) })));
  }
  return found;
}

/** Compares a test before and after a commit. Assertions that were moved, merged or put in a helper are not lost. */
export function weakeningOf(older: TestSource, newer: TestSource, files: Versions): Weakening | null {
  const before = assertionsIn(older);
  const real = assertionsIn(newer).filter((own) => before.includes(own) || !NEARLY_ALWAYS_TRUE.test(own));
  const after = real.filter((own) => before.includes(own) || !BARE_NAME.test(own));
  if (after.length >= before.length) return null;

  const copiesIn = (texts: Texts, assertion: string): number =>
    [...texts].flatMap(([path, code]) => assertionsIn({ path, code })).filter((other) => other === assertion).length;
  const timesIn = (all: string[], assertion: string): number => all.filter((other) => other === assertion).length;
  const stillWritten = withoutLayout(withoutComments(newer));
  const isMoved = (assertion: string): boolean =>
    !stillWritten.includes(assertion) && copiesIn(files.newer, assertion) >= copiesIn(files.older, assertion);
  const lost = before.filter((own) => timesIn(after, own) < timesIn(before, own) && !isMoved(own));

  const calledBefore = new Set(older.code.match(CALL));
  const hasNewCheck =
    real.some((own) => !before.includes(own)) ||
    (withoutComments(newer).match(CALL) ?? []).some((name) => !calledBefore.has(name) && isHelper(name, files.newer));
  const written = `${withoutComments(newer)}\n${newLinesOf(files)}`;
  const values = new Set([
    ...(withoutLayout(written).match(/"[^"]*"/g) ?? []),
    ...(written.match(/\d[\d.]*|\w+/g) ?? []),
  ]);
  const keepsValues = lost.flatMap((own) => own.match(VALUE) ?? []).every((value) => values.has(value));
  return lost.length === 0 || (hasNewCheck && keepsValues) ? null : { before: before.length, after: after.length };
}

function isHelper(name: string, tests: Texts): boolean {
  const definition = new RegExp(
    String.raw`\b(?:def|func|function|fn|fun|void|const|macro_rules!) +${name.replaceAll('$', '\\$')}\b`,
  );
  return /^_?(?:check|ensure|validate|must)/i.test(name) || [...tests.values()].some((text) => definition.test(text));
}

function newLinesOf({ older, newer }: Versions): string {
  const linesOf = (texts: Texts): string[] =>
    [...texts].flatMap(([path, code]) => withoutComments({ path, code }).split('\n'));
  const known = new Set(linesOf(older));
  return linesOf(newer)
    .filter((line) => !known.has(line))
    .join('\n');
}

function withoutComments({ path, code }: Pick<TestSource, 'path' | 'code'>): string {
  if (/^\s*\/\/[/!]/.test(code)) return code.replace(/^\s*\/\/[/!]/gm, '');
  return code.replace(commentsAndStrings(path), (found) => (/^['"]/.test(found) ? found : ''));
}

/** Nothing runs after a bare `return` that is indented like the first line of the body. */
function untilReturn(code: string): string {
  const indent = /[{:]\s*?\n([ \t]+)\S/.exec(code)?.[1];
  const at = indent ? code.search(new RegExp(`^${indent}return;?\\s*$`, 'm')) : -1;
  return at < 0 ? code : code.slice(0, at);
}

function statementEnd(code: string, from: number): number {
  let depth = 0;
  for (let at = from; at < code.length; at++) {
    const character = code[at]!;
    if ('([{'.includes(character)) depth++;
    else if (')]}'.includes(character) && --depth < 0) return at;
    else if (depth === 0 && (character === ';' || (character === '\n' && !/^\s*\./.test(code.slice(at, at + 80)))))
      return at;
  }
  return code.length;
}

function withoutLayout(code: string): string {
  return code
    .replace(/['`]/g, '"')
    .replace(/\s/g, '')
    .replace(/,(?=[)\]}])/g, '');
}
