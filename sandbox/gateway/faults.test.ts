import { describe, expect, test } from 'vitest';
import { retryDelay } from './backoff.js';
import { connectionFault, statusFault } from './faults.js';
import {
  everyProvider,
  json,
  KEY,
  openStream,
  rig,
  SAMPLES,
  sse,
  stream,
  TOKENS,
  upstream,
} from '../../e2e/gateway-rig.js';

const { anthropic, chat, responses } = SAMPLES;
const ASK = { model: 'm' };
const fail = (status, error = {}, headers = {}) => json(status, { error }, headers);
const answer = stream(anthropic.events);
const overloaded = { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } };

describe('an outage', () => {
  test.each([
    ['429', fail(429, { type: 'rate_limit_error', message: `slow down, ${KEY}` })],
    ['529', json(529, overloaded)],
    ['a dropped connection', (response) => response.destroy()],
    ['an overload as the first event', stream([overloaded])],
    ['an empty stream', stream([])],
    ['a web page', (response) => response.end('<html>Sign in</html>')],
    ['an empty body', (response) => response.end()],
    ['a 200 that is only an error', json(200, { error: { message: 'upstream failed' } })],
    ["a 200 that is only an error, in Gemini's list", (response) => response.end('[{\n"error": {"code": 503}\n}]')],
    ['a 200 that is only an excuse', json(200, { detail: 'Try later' })],
    ['a 409 that asks for it', fail(409, {}, { 'x-should-retry': 'true' })],
  ])('is held and retried: %s', async (_name, fault) => {
    const { send, holds, calls, refusals, gateway } = await rig([fault, answer]);
    expect(await send(anthropic.path, ASK)).toMatchObject({ status: 200, text: sse(anthropic.events) });
    expect(holds).toEqual([expect.stringContaining('Anthropic'), null]);
    expect(holds[0]).not.toContain(KEY);
    expect([calls, refusals, gateway.starved]).toMatchObject([[TOKENS], [], false]);
  });

  test('starves an agent that gives up, until a later call is answered', async () => {
    const { start, send, holds, gateway } = await rig([fail(503, {}, { 'retry-after': '200' }), answer]);
    const request = start(anthropic.path, ASK);
    await expect.poll(() => gateway.starved).toBe(true);
    request.destroy();
    await expect.poll(() => holds.at(-1)).toBe(null);
    expect(gateway.starved).toBe(true);
    await send(anthropic.path, ASK);
    expect(gateway.starved).toBe(false);
  });

  test('is one hold for calls in parallel, and close ends it', async () => {
    const { start, holds, requests, gateway } = await rig([fail(429, {}, { 'retry-after': '200' })]);
    start(anthropic.path, ASK);
    start(chat.path, ASK);
    await expect.poll(() => [requests.length, holds.length]).toEqual([2, 1]);
    await gateway.close();
    expect([holds, gateway.starved]).toEqual([[expect.stringContaining('429'), null], true]);
  });

  const failed = { type: 'response.failed', response: { ...responses.whole, error: { code: 'server_error' } } };
  test.each([
    ['carries an overload', anthropic, stream([anthropic.events[0], overloaded])],
    ['fails', responses, stream([responses.events[0], { type: 'error', code: 'server_error' }, failed])],
    ['stops early', anthropic, stream(anthropic.events.slice(0, 3))],
    ['breaks', anthropic, (response) => openStream(anthropic.events.slice(0, 3))(response).socket.end()],
  ])('starves an agent whose stream %s', async (_name, { path }, reply) => {
    const { send, calls, gateway } = await rig([reply]);
    await Promise.allSettled([send(path, ASK)]);
    expect([calls, gateway.starved]).toMatchObject([[{ inputTokens: 1000 }], true]);
  });

  test('backs off from under a second to minutes, and honours Retry-After', () => {
    expect(retryDelay(1, {})).toBeLessThan(1000);
    expect(retryDelay(5, {})).toBeGreaterThanOrEqual(8000);
    expect(retryDelay(5000, { 'retry-after': 'soon' })).toBeLessThanOrEqual(75_000);
    expect(retryDelay(1, { 'retry-after': '30' })).toBe(30_000);
    expect(retryDelay(1, { 'retry-after-ms': '2500', 'retry-after': '3' })).toBe(2500);
    expect(retryDelay(1, { 'retry-after': 'Fri, 01 Jan 2100 00:00:00 GMT' })).toBe(300_000);
  });
});

describe('a held call beside one that is answered', () => {
  const stuck = fail(503, {}, { 'retry-after': '200' });

  test('does not hold the agent, or starve it at its exit', async () => {
    const { start, send, holds, gateway } = await rig([stuck, answer]);
    start(anthropic.path, ASK);
    await expect.poll(() => holds.length).toBe(1);
    await send(anthropic.path, ASK);
    expect([holds.at(-1), gateway.starved]).toEqual([null, false]);
    await gateway.close();
    expect(gateway.starved).toBe(false);
  });

  test('holds the agent if it came after the answer', async () => {
    const { start, send, holds, gateway } = await rig([answer, stuck]);
    await send(anthropic.path, ASK);
    start(anthropic.path, ASK);
    await expect.poll(() => holds).toEqual([expect.stringContaining('503')]);
    expect(gateway.starved).toBe(true);
  });
});

test('a call whose agent soon hangs up has failed, but is no outage', async () => {
  const ends = [];
  const { start, requests, gateway } = await rig([() => {}], { onEnd: (failure) => ends.push(failure) });
  const request = start(chat.path, ASK);
  await expect.poll(() => requests.length).toBe(1);
  request.destroy();
  await gateway.close();
  expect([ends, gateway.starved]).toMatchObject([[{ message: expect.stringContaining('hung up') }], false]);
});

describe('a refusal', () => {
  const noQuota = {
    type: 'insufficient_quota',
    code: 'insufficient_quota',
    message: 'You exceeded your current quota',
  };
  test.each([
    [401, { type: 'authentication_error', message: 'invalid x-api-key' }, 'Check ANTHROPIC_API_KEY'],
    [403, { type: 'permission_error', message: 'Your API key does not have permission' }, 'refuses the key'],
    [400, { code: 400, message: 'API key not valid.', details: [{ reason: 'API_KEY_INVALID' }] }, 'refuses the key'],
    [402, { message: 'Insufficient Balance' }, 'Add credit'],
    [429, noQuota, 'Add credit'],
    [429, { code: 'credit_balance_exhausted' }, 'Add credit'],
    [429, { code: 'organization_usage_limit_exceeded' }, 'raise the limit'],
    [429, { code: 'api_key_spend_limit_exceeded' }, 'raise the limit'],
    [429, { details: { error_code: 'enforced_spend_limit_reached' } }, 'raise the limit'],
    [429, { type: 'exceeded_current_quota_error' }, 'Add credit'],
    [429, 'Your team 1f has either used all available credits or reached its monthly spending limit.', 'Add credit'],
    [429, { message: 'Your prepayment credits are depleted.' }, 'Add credit'],
    [429, { message: 'Quota exceeded for metric: requests, limit: 0, model: m' }, 'quota'],
    [429, { details: [{ violations: [{ quotaValue: '0' }] }] }, 'quota'],
    [500, { message: 'tools param requires --jinja flag' }, 'chat template'],
    [400, { type: 'invalid_request_error', message: 'Your credit balance is too low to access the API' }, 'Add credit'],
  ])('is raised at once, and once, for %i %j', async (status, error, advice) => {
    const { send, refusals, holds, gateway } = await rig([fail(status, error)]);
    expect((await send(anthropic.path, ASK)).status).toBe(status);
    await send(anthropic.path, ASK);
    expect([refusals, holds, gateway.starved]).toEqual([[expect.stringContaining(advice)], [], false]);
  });

  test.each([
    ['a key that is revoked later', fail(403, { message: 'OAuth token has been revoked' })],
    ['a provider that forbids a retry', fail(429, {}, { 'x-should-retry': 'false' })],
    ['credit that runs out in a stream', stream([responses.events[0], { type: 'error', error: noQuota }])],
  ])('is raised for %s', async (_name, reply) => {
    const { send, refusals } = await rig([stream(responses.events), reply]);
    await send(responses.path, ASK);
    await send(responses.path, ASK);
    expect(refusals).toHaveLength(1);
  });

  test.each([
    [400, 'prompt is too long'],
    [400, 'Unexpected value `Your credit balance is too low` for the anthropic-beta header'],
    [400, 'This credential is only authorized for use with Claude Code'],
    [401, 'This authentication style is incompatible with the long context beta header'],
    [403, 'Your API key does not have permission to use the specified resource.'],
    [403, 'Project does not have access to model `revoked`'],
    [404, 'model: m'],
    [429, 'Request too large for m'],
  ])('is not raised for what the request caused: %i %s', async (status, message) => {
    const { send, refusals, gateway } = await rig([answer, fail(status, { message })]);
    await send(anthropic.path, ASK);
    expect(await send(anthropic.path, ASK)).toMatchObject({ status, text: expect.stringContaining(message) });
    expect([refusals, gateway.starved]).toEqual([[], false]);
  });

  test('is not raised for another provider than the one that answers, nor for a list of models', async () => {
    const { send, refusals } = await rig([fail(401), answer, fail(401)]);
    const statuses = [await send('/v1/models'), await send(anthropic.path, ASK), await send(chat.path, ASK)];
    expect([statuses.map(({ status }) => status), refusals]).toEqual([[401, 200, 401], []]);
  });

  test.each([
    ['no provider has one', () => ({}), 1],
    ['another provider has one', (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY }), 0],
  ])('for a missing key, where %s', async (_name, hostEnv, raised) => {
    const { send, refusals } = await rig([], { hostEnv });
    expect(await send(chat.path, ASK)).toMatchObject({ status: 403, text: expect.stringContaining('OPENAI_API_KEY') });
    expect(refusals).toHaveLength(raised);
  });

  test.each([
    ['is no URL', () => 'no url', 'ANTHROPIC_BASE_URL is not'],
    ['speaks no TLS', (url) => url.replace('http', 'https'), 'cannot be used'],
  ])('is raised for an upstream that %s', async (_name, change, advice) => {
    const hostEnv = (url) => ({ ...everyProvider(url), ANTHROPIC_BASE_URL: change(url) });
    const { send, refusals } = await rig([], { hostEnv });
    await send(anthropic.path, ASK);
    expect(refusals).toEqual([expect.stringContaining(advice)]);
  });

  test('is raised for a redirect, which is not followed', async () => {
    const elsewhere = await upstream(answer);
    const { send, refusals } = await rig([json(307, {}, { location: elsewhere.url })]);
    const { status, headers } = await send(anthropic.path, ASK);
    expect([status, headers.location, elsewhere.requests, refusals.length]).toEqual([502, undefined, [], 1]);
  });

  test.each([
    ['DEPTH_ZERO_SELF_SIGNED_CERT', 'setup'],
    ['UNABLE_TO_VERIFY_LEAF_SIGNATURE', 'setup'],
    ['ERR_TLS_CERT_ALTNAME_INVALID', 'setup'],
    ['ECONNREFUSED', 'outage'],
    ['ENOTFOUND', 'outage'],
  ])('%s is a matter of %s', (code, cause) => {
    expect(connectionFault(Object.assign(new Error(), { code }))).toEqual({ cause, detail: code });
  });
});

test("Gemini's RetryInfo sets the wait", () => {
  const body = JSON.stringify({ error: { message: 'limit: 10', details: [{ retryDelay: '33.5s' }] } });
  const { cause, retryMs } = statusFault(429, {}, body, true);
  expect([cause, retryDelay(1, {}, retryMs)]).toEqual(['outage', 33_500]);
});

test('a tool call that does not parse is sampled three times, and then left to the agent', async () => {
  const { send, requests, holds, gateway } = await rig([fail(500, { message: 'error parsing tool call: raw=' })]);
  expect((await send(chat.path, ASK)).status).toBe(500);
  expect([requests.length, holds, gateway.starved]).toEqual([3, [], false]);
});

describe('a stall', () => {
  test('is retried behind keep-alives while the agent has seen nothing', async () => {
    const { send } = await rig([() => {}, stream(chat.events)], { stallMs: 1500 });
    const { text } = await send(chat.path, { ...ASK, stream: true });
    expect(text).toMatch(/^: keep-alive\n[^]*\[DONE\]/);
  });

  test('breaks a stream that has begun, and starves the agent', async () => {
    let stalls = 0;
    const options = { stallMs: 1500, onStall: () => stalls++ };
    const { send, gateway } = await rig([openStream(SAMPLES.gemini.events.slice(0, 1))], options);
    await expect(send(SAMPLES.gemini.path, ASK)).rejects.toThrow();
    expect([stalls > 0, gateway.starved]).toEqual([true, true]);
  });
});
