import type { z } from 'zod';
import { checkSchema, checkJson } from './schema.js';
import type { Checked } from './types.js';

const FENCED = /^[ \t]*```(\w*)[ \t]*\r?\n([^]*?)^[ \t]*```/gm;
/** Tells JSON that was left open from a stray bracket in prose. */
const JSON_OPENING = /^(\{\s*"|\[\s*["[{])/;
/** Each stray bracket costs a scan to the end of the reply. */
const MAX_STRAY_BRACKETS = 100;

/** The JSON in a reply that fits `schema`, or what is wrong with the likeliest piece. */
export function findJson<T>(reply: string, schema: z.ZodType<T>): Checked<T> {
  let first: Checked<T> | undefined;
  for (const piece of candidates(reply)) {
    const parsed = checkJson(piece);
    const checked = 'value' in parsed ? checkSchema(parsed.value, schema) : parsed;
    if ('value' in checked) return checked;
    first ??= checked;
  }
  return first ?? { problem: 'The reply holds no JSON.' };
}

/** The likeliest first. A model that corrects itself does so in its last block. */
function candidates(reply: string): string[] {
  if ('value' in checkJson(reply)) return [reply];
  const fenced = [...reply.matchAll(FENCED)].flatMap(([, language = '', body = '']) =>
    /^(json)?$/i.test(language) ? [body] : [],
  );
  return [...fenced.reverse(), ...bracketed(reply).sort((a, b) => b.length - a.length)];
}

/** Outermost pieces only: a part of a broken answer must not be taken for the answer. */
function bracketed(text: string): string[] {
  const pieces: string[] = [];
  const opening = /[[{]/g;
  let strays = 0;
  for (let match = opening.exec(text); match && strays < MAX_STRAY_BRACKETS; match = opening.exec(text)) {
    const rest = text.slice(match.index);
    const length = balancedLength(rest);
    if (length === null && JSON_OPENING.test(rest)) return [...pieces, rest];
    const piece = rest.slice(0, length ?? 0);
    if (piece) pieces.push(piece);
    // A square bracket in prose can seem to close somewhere inside the answer.
    const isWhole = piece.startsWith('{') || JSON_OPENING.test(piece) || 'value' in checkJson(piece);
    if (isWhole) opening.lastIndex = match.index + piece.length;
    else strays++;
  }
  return pieces;
}

function balancedLength(text: string): number | null {
  let depth = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') inString = !inString;
    else if (inString) at += character === '\\' ? 1 : 0;
    else if (character === '{' || character === '[') depth++;
    else if ((character === '}' || character === ']') && --depth === 0) return at + 1;
  }
  return null;
}
