import { TextDecoder } from 'node:util';

const ENOUGH_FOR_A_DECLARATION = 200;
/** XML forbids these, yet runners copy them from a test's output into their reports. */
// eslint-disable-next-line no-control-regex -- finding control characters is the point
const FORBIDDEN = /[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g;
const VISIBLE_ESCAPE = '␛';

function decoderFor(start: Buffer): TextDecoder {
  const [first, second] = start;
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return new TextDecoder('utf-16le');
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return new TextDecoder('utf-16be');

  const declaration = start.toString('latin1', 0, ENOUGH_FOR_A_DECLARATION).trimStart();
  const label = /^<\?xml[^>]*encoding ?= ?["']([\w.:-]+)/.exec(declaration)?.[1];
  try {
    const declared = new TextDecoder(label);
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    return declared.encoding.startsWith('utf-16') ? new TextDecoder() : declared;
  } catch {
    return new TextDecoder();
  }
}

async function* decode(content: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let start = Buffer.alloc(0);
  let decoder: TextDecoder | undefined;
  for await (const chunk of content) {
    if (decoder) {
      yield decoder.decode(chunk, { stream: true });
      continue;
    }
    start = Buffer.concat([start, chunk]);
    if (start.length < ENOUGH_FOR_A_DECLARATION) continue;
    decoder = decoderFor(start);
    yield decoder.decode(start, { stream: true });
  }
  yield decoder ? decoder.decode() : decoderFor(start).decode(start);
}

/** A report's text from its first character that is not a space, in pieces that an XML parser accepts. */
export async function* xmlText(content: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let started = false;
  for await (const piece of decode(content)) {
    const legal = piece.replaceAll('\x1b', VISIBLE_ESCAPE).replace(FORBIDDEN, '');
    const text: string = started ? legal : legal.trimStart();
    started ||= text !== '';
    if (started) yield text;
  }
}

/** Turns the stand-ins for the escape character back into it, so that colour can be stripped from a name. */
export function restoreEscapes(value: string): string {
  return value.replace(/␛|&#(?:27|x1b);/gi, '\x1b');
}
