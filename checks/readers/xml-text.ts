import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** A longer report is read as one that was cut short. */
const MAX_BYTES = 256 * 2 ** 20;
const PIECE_LENGTH = 2 ** 16;
/** XML forbids these, yet runners copy them from a test's output into their reports. */
// eslint-disable-next-line no-control-regex -- finding control characters is the point
const FORBIDDEN = /[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g;
const VISIBLE_ESCAPE = '␛';

/** A report's text from its first character that is not a space, in pieces that an XML parser accepts. */
export async function* xmlText(content: AsyncIterable<Buffer>): AsyncGenerator<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of content) {
    chunks.push(chunk);
    size += chunk.length;
    if (size >= MAX_BYTES) break;
  }
  const text = legacyHookDecode(Buffer.concat(chunks.splice(0)));
  let started = false;
  for (let start = 0; start < text.length; start += PIECE_LENGTH) {
    const legal = text
      .slice(start, start + PIECE_LENGTH)
      .replaceAll('\x1b', VISIBLE_ESCAPE)
      .replace(FORBIDDEN, '');
    const piece: string = started ? legal : legal.trimStart();
    started ||= piece !== '';
    if (started) yield piece;
  }
}

/** Turns the stand-ins for the escape character back into it, so that colour can be stripped from a name. */
export function restoreEscapes(value: string): string {
  return value.replace(/␛|&#(?:27|x1b);/gi, '\x1b');
}
