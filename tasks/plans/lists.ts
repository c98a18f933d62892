import { PlanBuilder, type ReadPlan } from './builder.js';
import type { Block } from './markdown.js';

const SPEC_KIT_TASK = /^\*{0,2}(T\d+[a-z]?)\b\*{0,2}(.*)/i;

export function isSpecKit(blocks: Block[]): boolean {
  return blocks.some(specKitTask);
}

function specKitTask(block: Block): RegExpExecArray | null {
  return block.kind === 'item' && block.hasCheckbox ? SPEC_KIT_TASK.exec(block.text) : null;
}

/** Each task follows the one before it, but a run of `[P]` tasks within a phase goes side by side. */
export function readSpecKit(blocks: Block[]): ReadPlan {
  const plan = new PlanBuilder();
  let [before, current]: [string[], string[]] = [[], []];
  let sideBySide = false;
  for (const block of blocks) {
    if (block.kind === 'heading' && /^Phase\b/i.test(block.text)) sideBySide = false;
    const [, typed, rest = ''] = specKitTask(block) ?? [];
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
export function readList(blocks: Block[]): ReadPlan {
  const items = blocks.filter((block) => block.kind === 'item');
  const outermost = items.reduce((least, { indent }) => Math.min(least, indent), Infinity);
  const texts = [...new Set(items.filter(({ indent }) => indent === outermost).map(({ text }) => text))];
  const plan = new PlanBuilder();
  texts.forEach((text, index) => plan.node(text, text).link(texts.slice(Math.max(0, index - 1), index), [text]));
  return plan.build();
}
