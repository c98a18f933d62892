import type { IncomingHttpHeaders } from 'node:http';
import { count, isObject, object, objects, parse, string, type Json } from './json.js';

/** Why a call failed. */
export type Cause =
  /** It passes with time. */
  | 'outage'
  /** The agent's own affair: its request, the model that it named, or what that model wrote. */
  | 'request'
  | 'model'
  | 'output'
  | (typeof NEEDS_USER)[number];

const NEEDS_USER = ['key', 'credit', 'no-retry', 'template', 'setup'] as const;

export interface Fault {
  cause: Cause;
  detail: string;
  /** The wait that the error's body asks for. */
  retryMs?: number;
}

// An error message can quote the request. So codes are matched exactly, and messages from their start.
const CREDIT_CODE =
  /^(insufficient_quota|billing_(error|hard_limit_reached|not_active)|credit_balance_exhausted|organization_usage_limit_exceeded|\w+_spend_limit_(exceeded|reached)|exceeded_current_quota_error)$/;
const CREDIT_MESSAGES = [
  /^Your credit balance is too low/,
  /^You have reached your specified (workspace )?API usage limits/,
  /^Your (team \S+ has either used all available credits|newly created teams? doesn't have any credits)/,
  /^Your prepayment credits are depleted/,
  /^Your (project|billing account) has exceeded its (monthly )?spending cap/,
];
const KEY_CODES = ['API_KEY_INVALID', 'invalid_api_key'];
const ACCOUNT_DISABLED = /^This organization has been disabled/;
const CLAUDE_CODE_ONLY = /^This credential is only authorized/;
const ABOUT_REQUEST = /\b(beta|models?|tools?|file|moderation|flagged|cachedcontent)\b/i;
const KEY_WITHDRAWN = /revoked|expired|disabled|suspended|deactivated|leaked|limit exceeded/i;
const BAD_SETUP = /CERT|^ERR_SSL_WRONG_VERSION|^ERR_TLS_|^UNABLE_TO_|^UND_ERR_INVALID_ARG$/;

// Local servers answer 500 for these, though no wait helps.
const NO_TEMPLATE = /requires --jinja|\b(no|missing) (chat )?template|template (is )?(missing|not (found|set))/i;
const BAD_OUTPUT =
  /(pars(e|ing)|invalid|malformed) (the )?tool.?call|^Failed to parse input at|does not match the expected/i;
const BAD_PROMPT = /\b(template|jinja)|context (size|length|window)|prompt is too long/i;

/** The status that each kind of error would have had, had it not come in a successful response. */
const STREAM_STATUSES: [RegExp, number][] = [
  [/overloaded|slow_down/, 529],
  [/^api_error$|server_error|^timeout_error$|unavailable/, 500],
  [/rate_limit|too_many_requests/, 429],
  [/^authentication_error$/, 401],
  [/not_found/, 404],
  [/^invalid|bad_?request|context_length|too_large|content_filter|policy|^permission_error$/i, 400],
];

export function needsUser({ cause }: Fault): boolean {
  return NEEDS_USER.some((candidate) => candidate === cause);
}

/** `keyHasWorked`: the provider has answered before, so that a 403 is more likely about this one request. */
export function statusFault(status: number, headers: IncomingHttpHeaders, body: string, keyHasWorked: boolean): Fault {
  const [document = {}] = objects(parse(body));
  const error = errorIn(document) ?? { ...document, message: document.message ?? body };
  let cause = causeOf(status, error, keyHasWorked);
  if (cause === 'outage' && headers['x-should-retry'] === 'false') cause = 'no-retry';
  if (cause === 'request' && status !== 429 && headers['x-should-retry'] === 'true') cause = 'outage';
  return { cause, detail: `${status} ${string(error.message)}`.trim(), retryMs: retryMsOf(error) };
}

/** The fault that an event of a successful response reports, if it reports one. */
export function eventFault(event: Json): Fault | null {
  const error = errorIn(event);
  if (!error) return null;
  const named = STREAM_STATUSES.find(([pattern]) => codesOf(error).some((code) => pattern.test(code)));
  const code = count(Number(error.code));
  const status = code >= 400 && code < 600 ? code : (named?.[1] ?? 500);
  const detail = string(error.message) || 'an error in the stream';
  return { cause: causeOf(status, error, true), detail, retryMs: retryMsOf(error) };
}

export function connectionFault(error: unknown): Fault {
  const { code, message } = object(error);
  const isSetup = BAD_SETUP.test(string(code)) || /^Proxy response \(40[37]\)/.test(string(message));
  return { cause: isSetup ? 'setup' : 'outage', detail: string(message) || string(code) };
}

function errorIn(event: Json): Json | undefined {
  if (typeof event.error === 'string' && event.error) return { message: event.error, code: event.code };
  const isError = event.type === 'error' || event.object === 'error';
  return [event.error, object(event.response).error, isError && event].find(isObject);
}

function codesOf(error: Json): string[] {
  const details = objects(error.details).flatMap(({ reason, error_code }) => [reason, error_code]);
  return [error.type, error.code, ...details].map(string);
}

/** Gemini's RetryInfo, which is in seconds, such as `33.5s`. */
function retryMsOf(error: Json): number {
  return Math.max(0, ...objects(error.details).map(({ retryDelay }) => parseFloat(string(retryDelay)) * 1000 || 0));
}

/** Gemini answers as it does for any rate limit when the key's tier does not include the model. */
function hasNoQuota(error: Json): boolean {
  const violations = objects(error.details).flatMap((detail) => objects(detail.violations));
  return (
    violations.some(({ quotaValue }) => String(quotaValue) === '0') || /\blimit: 0(?!\.?\d)/.test(string(error.message))
  );
}

function causeOf(status: number, error: Json, keyHasWorked: boolean): Cause {
  const message = string(error.message);
  const codes = codesOf(error);
  if (status === 402 || codes.some((code) => CREDIT_CODE.test(code))) return 'credit';
  if (CREDIT_MESSAGES.some((pattern) => pattern.test(message))) return 'credit';
  if (codes.some((code) => KEY_CODES.includes(code)) || ACCOUNT_DISABLED.test(message)) return 'key';
  if (CLAUDE_CODE_ONLY.test(message)) return keyHasWorked ? 'request' : 'key';
  if (status === 401) return keyHasWorked && ABOUT_REQUEST.test(message) ? 'request' : 'key';
  if (status === 403) {
    return ABOUT_REQUEST.test(message) || (keyHasWorked && !KEY_WITHDRAWN.test(message)) ? 'request' : 'key';
  }
  if (status < 400 || status === 407) return 'setup';
  if (status === 404 || codes.includes('model_not_found')) return 'model';
  if (status === 429 && hasNoQuota(error)) return 'credit';
  // No wait helps a request that is larger than the whole rate limit.
  if (status === 429) return message.startsWith('Request too large') ? 'request' : 'outage';
  if (status === 500 && BAD_OUTPUT.test(message)) return 'output';
  if (status === 500 && NO_TEMPLATE.test(message)) return 'template';
  if (status === 500 && BAD_PROMPT.test(message) && !message.trimStart().startsWith('<')) return 'request';
  return status === 408 || (status >= 500 && status !== 501) ? 'outage' : 'request';
}
