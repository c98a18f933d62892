import type { IncomingMessage } from 'node:http';
import { anthropic } from './formats/anthropic.js';
import { chat } from './formats/chat.js';
import type { Format } from './formats/format.js';
import { gemini } from './formats/gemini.js';
import { responses } from './formats/responses.js';
import { Rejection } from './rejection.js';

export interface Route {
  format: Format;
  kind: 'generate' | 'compact' | 'count' | 'list';
  /** Below the upstream's base URL. */
  path: string;
  /** Gemini names the model in the path. */
  model?: string;
}

const POST_ROUTES: [RegExp, Format, Route['kind']][] = [
  [/^\/messages$/, anthropic, 'generate'],
  [/^\/messages\/count_tokens$/, anthropic, 'count'],
  [/^\/responses$/, responses, 'generate'],
  [/^\/responses\/compact$/, responses, 'compact'],
  [/^\/responses\/input_tokens$/, responses, 'count'],
  [/^\/chat\/completions$/, chat, 'generate'],
  [/^\/models\/([\w./-]+):(?:generateContent|streamGenerateContent)$/, gemini, 'generate'],
  [/^\/models\/([\w./-]+):countTokens$/, gemini, 'count'],
];
const MODEL_LIST = /^\/models(\/[\w.-]+)?$/;
const VERSION = /^\/v1(beta|alpha)?(?=\/)/;

export function findRoute(request: IncomingMessage, url: URL): Route {
  const version = VERSION.exec(url.pathname)?.[0] ?? '';
  const rest = url.pathname.slice(version.length);
  // OpenAI's base URLs include the version, and the others' do not.
  const prefixes = { openai: '', anthropic: '/v1', gemini: version || '/v1beta' };

  if (request.method === 'GET' && MODEL_LIST.test(rest)) {
    const format = listFormat(request, url, version);
    return { format, kind: 'list', path: prefixes[format.provider] + rest };
  }
  for (const [pattern, format, kind] of request.method === 'POST' ? POST_ROUTES : []) {
    const match = pattern.exec(rest);
    if (match) return { format, kind, path: prefixes[format.provider] + rest, model: match[1] };
  }
  // Codex falls back to HTTP on 426.
  if (request.headers.upgrade === 'websocket') throw new Rejection(426, 'the gateway does not speak WebSocket.');
  throw new Rejection(404, `the gateway forwards model routes only, not ${request.method} ${url.pathname}.`);
}

/** All three providers list their models at the same path. */
function listFormat({ headers }: IncomingMessage, url: URL, version: string): Format {
  if (headers['x-goog-api-key'] || url.searchParams.has('key') || version.length > '/v1'.length) return gemini;
  return headers['anthropic-version'] || headers['x-api-key'] ? anthropic : responses;
}
