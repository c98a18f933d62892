import { isObject, objects, string, type Json } from './json.js';
import type { Piece } from './pieces.js';

/** Whether a model is behind this piece, and not a proxy's page or a server's excuse. */
export function isAnswer({ text, events }: Piece): boolean {
  // The lines of Gemini's list are passed on before they can be parsed.
  return events.length > 0 ? events.some(isFromModel) : /^[\s[{,]*"candidates"\s*:/m.test(text);
}

/** A whole answer in a shape that Pawl does not know, but that a server's own client may. An excuse has a message. */
export function isUnknownDocument({ events, last }: Piece): boolean {
  return last && events.some((event) => !['message', 'msg', 'detail', 'errors'].some((key) => key in event));
}

/** A proxy can send these for ever on behalf of a model that is gone, so they show no progress. */
export function isKeepAlive({ text, events }: Piece): boolean {
  return text.startsWith(':') || events.some(({ type }) => type === 'ping' || type === 'keepalive');
}

function isFromModel(event: Json): boolean {
  if ('choices' in event) return objects(event.choices).length > 0 || Boolean(event.id);
  return (
    /^(message|content_block|response\b)/.test(string(event.type ?? event.object)) ||
    [event.content, event.output, event.candidates].some(Array.isArray) ||
    [event.promptFeedback, event.usage, event.usageMetadata].some(isObject)
  );
}
