import { blockEnd, spliced, withoutLiterals, type Splice } from './code-text.js';
import type { Versions } from './ecosystem.js';

const LITERALS = /\/\/.*|\/\*[^]*?\*\/|\b[bc]?r(#*)"[^]*?"\1|"(?:\\[^]|[^"\\])*"|'(?:\\.[^'\n]*|[^'\\])'/gu;
const ITEM =
  /((?:#\[(?:[^[\]]|\[[^\]]*\])*\]\s*)+)(?:pub(?:\([^)]*\))?\s+)?(?:async\s+)?(?:fn\s+(\w+)|mod\s+(\w+)\s*\{)/g;
const TEST_ATTRIBUTE = /#\[\s*(\w+::)*(test|rstest|test_case|quickcheck)\b/;
const DOC_COMMENT = /(?<=^[ \t]*)\/(\/\/|\*\*)[^]*/m;
const DOCTEST = /^([ \t]*\/\/[/!] *)(```+|~~~+)(.*)\r?\n((?:[ \t]*\/\/[/!].*\r?\n)*?)[ \t]*\/\/[/!] *\2[ \t]*\r?\n/gm;
const RUST_FENCE = /^(rust|ignore|should_panic|no_run|compile_fail|edition\d+|E\d+|[\s,])*$/;
const DECLARATION =
  /^[ \t]*(?:\w+(?:\([^)]*\))? +)*?((?:fn|struct|enum|trait|mod|type|static|impl|macro_rules!) +\w+)/gm;

interface Item extends Splice {
  name: string;
}

/** Gives a source file the test modules and test functions that it started with, and those that gold asks for. */
export function overruleInlineTests(versions: Versions, { isInModule = false } = {}): string {
  const itemsOf = (text: string): Item[] => testItems(text, { withModules: !isInModule });
  const [own, start, gold] = [itemsOf(versions.own), itemsOf(versions.start), itemsOf(versions.gold)];
  const textOf = (items: Item[], name: string): string => items.find((item) => item.name === name)?.text ?? '';
  const ruled = (name: string): string => {
    const item = { own: textOf(own, name), start: textOf(start, name), gold: textOf(gold, name) };
    if (item.gold === item.start) return item.start;
    if (!name.startsWith('mod ')) return item.own;
    return item.own ? overruleInlineTests(item, { isInModule: true }) : item.start;
  };
  const removed = start.filter(({ name }) => !textOf(own, name)).map(({ name }) => `\n${ruled(name)}\n`);
  const end = isInModule ? versions.own.length - '}'.length : versions.own.length;
  return spliced(versions.own, [
    ...own.map((item) => ({ ...item, text: ruled(item.name) })),
    { from: end, to: end, text: removed.join('') },
  ]);
}

/** The `#[cfg(test)]` modules that hold tests, and the test functions outside them. A repeated name is numbered. */
function testItems(text: string, { withModules }: { withModules: boolean }): Item[] {
  const code = withoutLiterals(text, LITERALS);
  const items: Item[] = [];
  for (const { index, 1: attributes = '', 2: test, 3: module } of code.matchAll(ITEM)) {
    const isWanted = module ? withModules && /cfg\((all\()?test\b/.test(attributes) : TEST_ATTRIBUTE.test(attributes);
    if (!isWanted || index < (items.at(-1)?.to ?? 0)) continue;
    // A doc comment goes with its item, since one that is left before nothing does not compile.
    const comments = text.slice(code.slice(0, index).trimEnd().length, index);
    const from = index - (DOC_COMMENT.exec(comments)?.[0].length ?? 0);
    const to = blockEnd(code, index + attributes.length);
    let name = module ? `mod ${module}` : `fn ${test}`;
    while (items.some((item) => item.name === name)) name += '+';
    if (TEST_ATTRIBUTE.test(code.slice(from, to))) items.push({ name, from, to, text: text.slice(from, to) });
  }
  return items;
}

/** Takes out the agent's examples in doc comments, and puts back those that it changed or removed. */
export function overruleDoctests(versions: Versions): string {
  const [own, start, gold] = [doctests(versions.own), doctests(versions.start), doctests(versions.gold)];
  const isIn = (items: Item[], { text }: Item): boolean => items.some((item) => item.text.trim() === text.trim());
  const asked = new Set(gold.filter((test) => !isIn(start, test)).map(({ name }) => name));
  const added = own.filter((test) => !isIn(start, test) && !asked.has(test.name));
  const splices = added.map((test) => ({ ...test, text: '' }));
  for (const { name, text } of start.filter((test) => !isIn(own, test) && isIn(gold, test))) {
    const replaced = splices.find((test) => test.name === name && test.text === '');
    const from = name ? [...versions.own.matchAll(DECLARATION)].find((match) => match[1] === name)?.index : 0;
    if (replaced) replaced.text = text;
    else if (from !== undefined) splices.push({ name, from, to: from, text });
  }
  return spliced(versions.own, splices);
}

/** Each is named after the item that it documents. One of the module itself has an empty name. */
function doctests(text: string): Item[] {
  const declarations = [...text.matchAll(DECLARATION)];
  return [...text.matchAll(DOCTEST)]
    .filter(([, , , language = '']) => RUST_FENCE.test(language))
    .map(({ index: from, 0: example, 1: lead = '' }) => ({
      name: lead.includes('//!') ? '' : (declarations.find(({ index }) => index > from)?.[1] ?? ''),
      from,
      to: from + example.length,
      text: example,
    }));
}

/** The code of the nth example, from 1, in the doc comment of an item such as `Stack::push`, or of the module. */
export function doctestOf(text: string, item: string, nth: number): string | null {
  const [own, type] = item.replace(/<.*>/, '').split('::').reverse();
  const all = doctests(text);
  const named = all.filter(({ name }) => name.endsWith(` ${own}`));
  const blockAt = (at: number): string =>
    text
      .slice(0, at)
      .match(/^[ \t]*(?:impl|(?:pub )?trait)\b.*/gm)
      ?.at(-1) ?? '';
  const ofType = named.filter(({ from }) =>
    blockAt(from)
      .split(/\W+/)
      .includes(type ?? '-'),
  );
  const ofItem = ofType.length > 0 ? ofType : named;
  return (ofItem.length > 0 ? ofItem : all.filter(({ name }) => name === ''))[nth - 1]?.text ?? null;
}

/** A source file with the inline tests and doctests of an earlier version in place of its own. */
export function withEarlierRustTests(own: string, earlier: string): string {
  const versions = { start: earlier, gold: earlier };
  return overruleDoctests({ ...versions, own: overruleInlineTests({ ...versions, own }) });
}
