import { findGaps, type Gap, type TaskTexts } from './gaps.js';

const HEADING = 'Use exactly these names and texts. In a text, a part in braces or after a % stands for a value.';

/**
 * The Markdown to append to each requirement, by unit, so that the task has no gap. It holds signatures and texts, and
 * never a body or a value. A gap goes to the unit whose gold introduces it.
 */
export async function gapNotes(task: TaskTexts): Promise<Map<string, string>> {
  const shown = task.units.filter(({ requirement }) => requirement !== null);
  const items = new Map<string, Set<string>>();
  for (const gap of await findGaps(task)) {
    const authors = shown.filter(({ patch }) => addsLine(patch, gap.offer.line));
    const { id } = authors.find(({ id }) => id === gap.unit) ?? authors[0] ?? { id: gap.unit };
    items.set(id, (items.get(id) ?? new Set<string>()).add(`- ${describeGap(gap)}`));
  }
  return new Map([...items].map(([id, lines]) => [id, `\n\n${HEADING}\n\n${[...lines].join('\n')}`]));
}

/** A gap as one line of Markdown. */
export function describeGap({ kind, value, offer, use }: Gap): string {
  // Which private helper holds a text is the agent's to decide.
  const within = offer.within.filter((name) => kind === 'name' || !/^_(?!_)/.test(name));
  const place = `${within.length > 0 ? `${inCode(within.join('.'))} of ` : ''}${inCode(offer.path)}`;
  if (kind === 'text') return `the ${offer.kind === 'error' ? 'error message' : 'text'} ${inCode(value)}, in ${place}`;
  if (offer.kind === 'file') return `the file ${inCode(offer.path)}`;
  const role = use.kind === 'keyword' ? 'keyword argument' : use.kind === 'key' ? 'key' : 'name';
  const imported = use.kind === 'import' && !use.of.startsWith('.') ? `, imported from ${inCode(use.of)}` : '';
  return `the ${role} ${inCode(value)}, in ${place}${imported}${offer.signature ? `: ${inCode(offer.signature)}` : ''}`;
}

export function inCode(text: string): string {
  const line = text.replace(/\r?\n/g, '\\n');
  const fence = '`'.repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `\`${line}\``;
}

function addsLine(patch: string, line: string): boolean {
  return (
    patch.includes(line) && patch.split('\n').some((added) => added.startsWith('+') && added.slice(1).trim() === line)
  );
}
