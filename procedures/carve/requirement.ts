import { groupBy } from '../../dags/collections.js';
import { inCode } from '../../tasks/fairness/close-gaps.js';
import type { CarvedFiles } from './carved-files.js';
import type { CarvedUnit } from './carving.js';
import type { Piece } from './cutting/cut.js';

const MAX_LENGTH = 300;

/** Names the functions to write. Their documentation in the base is the rest of the requirement. */
export function requirementOf({ id, functions, description }: CarvedUnit, { files, pieces }: CarvedFiles): string {
  const stubbed = files.flatMap(({ slots }) => slots.filter(({ unit, base }) => unit === id && base !== ''));
  const ids = new Set([...functions, ...stubbed.map(({ piece }) => piece)]);
  const own = [...pieces.values()].filter((piece) => ids.has(piece.id));
  const lists = [...groupBy(own, ({ path }) => path)].map(([path, inFile]) =>
    [`In ${inCode(path)}:`, '', ...inFile.map(itemOf)].join('\n'),
  );
  const what = own.length === 1 ? 'this, so that it does' : 'these, so that they do';
  const opening = `Implement ${what} what the documentation in the source and the project's own docs describe.`;
  return [opening, ...lists, ...(description ? [description] : [])].join('\n\n');
}

function itemOf({ name, signature, doc, hasStub }: Piece): string {
  if (!signature)
    return name === 'declarations' ? '- the declarations that it lacks' : `- the whole file, which is new`;
  const head = oneLine(signature).replace(/\s*(:|=>)$/, '');
  const summary = summaryOf(doc);
  return `- ${inCode(name)}${hasStub ? '' : ', which is new'}: ${inCode(head)}${summary && `\n  ${summary}`}`;
}

/** The first paragraph, without the marks of a comment. */
function summaryOf(doc: string): string {
  const plain = doc.replace(/^[rRuU]?("""|''')|("""|''')$|^[ \t]*(\/\*+|\*+\/|\*|\/\/+)|\*\/\s*$/gm, '');
  return oneLine(
    plain
      .trim()
      .split(/\n\s*(?:\n|@|>>>|:param)/)[0]
      ?.replace(/^@.*/s, '') ?? '',
  );
}

function oneLine(text: string): string {
  const line = text.trim().replace(/\s+/g, ' ');
  return line.length > MAX_LENGTH ? `${line.slice(0, MAX_LENGTH)}…` : line;
}
