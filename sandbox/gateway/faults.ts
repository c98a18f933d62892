import { count, isObject, object, objects, parse, string, type Json } from './json.js';

/**
 * Why a call failed. An `outage` passes with time, and a `request` is the agent's own affair.
 * The others need the user: the `key`, the `credit`, or the `setup` of the upstream.
 */
export type Cause = 'outage' | 'request' | 'key' | 'credit' | 'setup';

export interface Fault {
  cause: Cause;
  detail: string;
}

// An error message can quote the request. So codes are matched exactly, and messages from their start.
const CREDIT_CODES = ['insufficient_quota', 'billing_error', 'billing_hard_limit_reached', 'billing_not_active'];
const CREDIT_MESSAGE =
  /^(Your credit balance is too low|You have reached your specified (workspace )?API usage limits)/;
const KEY_CODES = ['API_KEY_INVALID', 'invalid_api_key'];
const ACCOUNT_DISABLED = /^This organization has been disabled/;
const CLAUDE_CODE_ONLY = /^This credential is only authorized/;
const ABOUT_REQUEST = /\b(beta|models?|tools?|file|moderation|flagged|cachedcontent)\b/i;
const KEY_WITHDRAWN = /revoked|expired|disabled|suspended|deactivated|leaked|limit exceeded/i;
const BAD_SETUP = /CERT|^ERR_SSL_WRONG_VERSION|^ERR_TLS_|^UNABLE_TO_|^UND_ERR_INVALID_ARG$/;

/** The status that each kind of error would have had, had it not come in the middle of a stream. */
const STREAM_STATUSES: [RegExp, number][] = [
  [/overloaded|slow_down/, 529],
  [/^api_error$|server_error|^timeout_error$|unavailable/, 500],
  [/rate_limit|too_many_requests/, 429],
];

/** `keyHasWorked`: the provider has answered before, so that a 403 is more likely about this one request. */
export function statusFault(status: number, body: string, keyHasWorked: boolean): Fault {
  const [document = {}] = objects(parse(body));
  const error = errorIn(document) ?? { ...document, message: document.message ?? body };
  return { cause: causeOf(status, error, keyHasWorked), detail: `${status} ${string(error.message)}`.trim() };
}

/** The fault that an event of a successful response reports, if it reports one. */
export function eventFault(event: Json): Fault | null {
  const error = errorIn(event);
  if (!error) return null;
  const named = STREAM_STATUSES.find(([pattern]) => codesOf(error).some((code) => pattern.test(code)));
  const status = count(error.code) || (named?.[1] ?? 400);
  return { cause: causeOf(status, error, true), detail: string(error.message) || 'an error in the stream' };
}

export function connectionFault(error: unknown): Fault {
  const { code, message } = object(error);
  const isSetup = BAD_SETUP.test(string(code)) || /^Proxy response \(40[37]\)/.test(string(message));
  return { cause: isSetup ? 'setup' : 'outage', detail: string(message) || string(code) };
}

function errorIn(event: Json): Json | undefined {
  if (typeof event.error === 'string' && event.error) return { message: event.error };
  return [event.error, object(event.response).error, event.type === 'error' && event].find(isObject);
}

function codesOf(error: Json): string[] {
  return [error.type, error.code, ...objects(error.details).map(({ reason }) => reason)].map(string);
}

function causeOf(status: number, error: Json, keyHasWorked: boolean): Cause {
  const message = string(error.message);
  const hasCode = (codes: string[]): boolean => codesOf(error).some((code) => codes.includes(code));
  if (status === 402 || hasCode(CREDIT_CODES) || CREDIT_MESSAGE.test(message)) return 'credit';
  if (hasCode(KEY_CODES) || ACCOUNT_DISABLED.test(message)) return 'key';
  if (CLAUDE_CODE_ONLY.test(message)) return keyHasWorked ? 'request' : 'key';
  if (status === 401) return keyHasWorked && ABOUT_REQUEST.test(message) ? 'request' : 'key';
  if (status === 403) {
    return ABOUT_REQUEST.test(message) || (keyHasWorked && !KEY_WITHDRAWN.test(message)) ? 'request' : 'key';
  }
  if (status < 400 || status === 407) return 'setup';
  // No wait helps a request that is larger than the whole rate limit.
  if (status === 429) return message.startsWith('Request too large') ? 'request' : 'outage';
  return status === 408 || (status >= 500 && status !== 501) ? 'outage' : 'request';
}
