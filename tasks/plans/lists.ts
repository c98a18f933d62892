import { PlanBuilder, type ReadPlan } from './builder.js';

const SPEC_KIT_TASK = /^\s*[-*+]\s+\[.?\]\s+\*{0,2}(T\d+[a-z]?)\b\*{0,2}(.*)/i;
const LIST_ITEM = /^(\s*)(?:[-*+]|\d+[.)])\s+(?:\[.?\]\s+)?(\S.*)/;
const HORIZONTAL_RULE = /^[-*\s]+$/;

export function isSpecKit(lines: string[]): boolean {
  return outsideFences(lines).some((line) => SPEC_KIT_TASK.test(line));
}

/** Each task follows the one before it, but a run of `[P]` tasks within a phase goes side by side. */
export function readSpecKit(lines: string[]): ReadPlan {
  const plan = new PlanBuilder();
  let [before, current]: [string[], string[]] = [[], []];
  let sideBySide = false;
  for (const line of outsideFences(lines)) {
    if (/^#+\s*Phase\b/i.test(line)) sideBySide = false;
    const [, typed, rest = ''] = SPEC_KIT_TASK.exec(line) ?? [];
    if (!typed) continue;
    const id = typed.replace(/^t/, 'T');
    const parallel = /\[P\]/i.test(rest);
    if (!(parallel && sideBySide)) [before, current] = [current, []];
    sideBySide = parallel;
    current.push(id);
    const named = /depends on:?\s([^);]*)/i.exec(rest)?.[1]?.match(/\bT\d+[a-z]?\b/g) ?? [];
    plan.node(id, rest.replace(/\[(P|US\d+)\]/gi, '').trim()).link([...before, ...named], [id]);
  }
  return plan.build();
}

/** The outermost items, as a chain. Items below one are its details. */
export function readList(lines: string[]): ReadPlan {
  const items = outsideFences(lines).flatMap((line) => {
    const [, indent, text] = LIST_ITEM.exec(line) ?? [];
    return text && !HORIZONTAL_RULE.test(line) ? [{ depth: indent!.length, text: text.trim() }] : [];
  });
  const outermost = items.reduce((least, { depth }) => Math.min(least, depth), Infinity);
  const texts = [...new Set(items.filter(({ depth }) => depth === outermost).map(({ text }) => text))];
  const plan = new PlanBuilder();
  texts.forEach((text, index) => plan.node(text, text).link(texts.slice(Math.max(0, index - 1), index), [text]));
  return plan.build();
}

function outsideFences(lines: string[]): string[] {
  let fenced = false;
  return lines.filter((line) => {
    if (/^\s*(```|~~~)/.test(line)) fenced = !fenced;
    return !fenced;
  });
}
