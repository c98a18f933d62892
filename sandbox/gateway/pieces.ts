import { createParser } from 'eventsource-parser';
import { objects, parse, type Json } from './json.js';

/** A part of an answer that can be passed on by itself. No word, and so no key, is split between two. */
export interface Piece {
  text: string;
  events: Json[];
  /** Set on a whole answer, and on the mark that ends a Chat Completions stream. */
  last: boolean;
}

/** Cuts an answer into pieces as it arrives. It goes by the content, since not every server labels its streams. */
export async function* readPieces(body: AsyncIterable<Uint8Array>): AsyncGenerator<Piece> {
  const decoder = new TextDecoder();
  let cutter: Cutter | undefined;
  let text = '';
  for await (const chunk of body) {
    text += decoder.decode(chunk, { stream: true });
    cutter ??= chooseCutter(text);
    if (!cutter) continue;
    yield* cutter.feed(text);
    text = '';
  }
  if (cutter) yield* cutter.end();
}

interface Cutter {
  feed(text: string): Piece[];
  end(): Piece[];
}

function chooseCutter(start: string): Cutter | undefined {
  const first = start.trimStart()[0];
  if (first === undefined) return undefined;
  if (first === '[') return jsonList();
  return first === '{' || first === '<' ? wholeDocument() : serverSentEvents();
}

function wholeDocument(): Cutter {
  let text = '';
  return {
    feed(more) {
      text += more;
      return [];
    },
    end: () => [{ text, events: objects(parse(text)), last: true }],
  };
}

/** Without `alt=sse`, Gemini streams one long list. It passes line by line, and is read at its end. */
function jsonList(): Cutter {
  let text = '';
  let passed = 0;
  return {
    feed(more) {
      text += more;
      const lines = text.slice(passed, text.lastIndexOf('\n') + 1);
      passed += lines.length;
      return lines ? [{ text: lines, events: [], last: false }] : [];
    },
    end: () => [{ text: text.slice(passed), events: objects(parse(text)), last: false }],
  };
}

function serverSentEvents(): Cutter {
  const pieces: Piece[] = [];
  const parser = createParser({
    onEvent({ event, data }) {
      const text = `${event ? `event: ${event}\n` : ''}data: ${data.replaceAll('\n', '\ndata: ')}\n\n`;
      pieces.push({ text, events: objects(parse(data)), last: data === '[DONE]' });
    },
    // Comments keep a client from timing out.
    onComment: (comment) => pieces.push({ text: `: ${comment}\n\n`, events: [], last: false }),
  });
  const feed = (text: string): Piece[] => {
    parser.feed(text);
    return pieces.splice(0);
  };
  return { feed, end: () => feed('\n\n') };
}
