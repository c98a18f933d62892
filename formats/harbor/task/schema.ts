import { isIPv6 } from 'node:net';
import { z } from 'zod';
import { invalidAllowHost } from '../../../sandbox/gateway/allow-list.js';

const TEN_YEARS_S = 10 * 365 * 24 * 60 * 60;
const MEGABYTES_IN = { K: 1 / 1024, M: 1, G: 1024 };

const text = z.string({ error: 'expected text in quotes.' }).regex(/^[^\0]*$/, 'it holds a NUL character. Remove it.');
const word = text.regex(/\S/, 'it is empty. Fill it in or remove it.');
const path = word.regex(/^\//, 'expected a path that starts with "/".');
/** Harbor takes a number in quotes too. */
const number = z.preprocess(
  (value) => (typeof value === 'string' && value.trim() !== '' ? Number(value) : value),
  z.number({ error: 'expected a number.' }),
);
const amount = number.refine((value) => value >= 0, 'expected 0 or more.');
const duration = amount
  .refine((seconds) => seconds <= TEN_YEARS_S, 'expected seconds, up to 10 years.')
  .transform((seconds) => Math.ceil(seconds * 1000));
const limit = duration.refine((ms) => ms > 0, 'expected more than 0 seconds.');
const size = text
  .regex(/^\s*\d+(\.\d+)?[KMG]\s*$/i, 'expected a size such as "2G" or "512M".')
  .transform((typed) => Math.floor(parseFloat(typed) * MEGABYTES_IN[typed.trim().at(-1)!.toUpperCase() as 'K']));
const user = z.union([word, z.int().nonnegative().transform(String)], { error: 'expected a name or a number.' });
const unused = z.unknown().optional();

const table = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> =>
  z.strictObject(shape, { error: 'expected a table.' });
const list = <Item extends z.ZodType>(item: Item): z.ZodDefault<z.ZodArray<Item>> =>
  z.array(item, { error: 'expected a list.' }).default([]);
const oneOf = <const Words extends string[]>(...words: Words): z.ZodType<Words[number]> =>
  z.enum(words, { error: `expected one of: ${words.join(', ')}.` });

/** A key that may be there only to ask for nothing. */
function refused(what: string): z.ZodOptional {
  const asksNothing = (value: unknown): boolean => !value || (Array.isArray(value) && value.length === 0);
  return z.unknown().refine(asksNothing, `Pawl cannot give a task ${what}. Run this one with Harbor.`).optional();
}

const variables = z
  .record(z.string().regex(/^[^=\0]+$/), text, { error: 'expected a table of variables, with no "=" in a name.' })
  .default({});

/** As a pattern of Pawl's proxy. Harbor allows a host on every port. */
const host = word
  .refine(
    (typed) => !typed.includes('/'),
    "Pawl's proxy allows hosts by name or address, and no range or URL. List the hosts.",
  )
  .transform((typed) => `${isIPv6(typed.trim()) ? `[${typed.trim()}]` : typed.trim()}:*`)
  .refine(
    (pattern) => !invalidAllowHost(pattern) && !/:\d+:\*$/.test(pattern),
    'expected a host or *.domain, with no port.',
  );

const network = {
  network_mode: oneOf('public', 'no-network', 'allowlist').optional(),
  allowed_hosts: z.array(host, { error: 'expected a list.' }).optional(),
};

const healthCheck = table({
  command: word,
  interval_sec: duration.prefault(5),
  timeout_sec: limit.prefault(30),
  start_period_sec: duration.prefault(0),
  start_interval_sec: duration.prefault(5),
  retries: amount.default(3),
}).transform((check) => ({
  command: check.command,
  intervalMs: check.interval_sec,
  timeoutMs: check.timeout_sec,
  startPeriodMs: check.start_period_sec,
  startIntervalMs: check.start_interval_sec,
  retries: check.retries,
}));

const environment = table({
  ...network,
  allow_internet: z.boolean({ error: 'expected true or false.' }).optional(),
  docker_image: text.optional(),
  os: text.regex(/^linux$/i, 'Pawl cannot give a task Windows, or any system but Linux.').optional(),
  cpus: amount.optional(),
  memory_mb: amount.optional(),
  memory: size.optional(),
  workdir: path.optional(),
  env: variables,
  healthcheck: healthCheck.optional(),
  gpus: refused('GPUs'),
  tpu: refused('a TPU'),
  mcp_servers: refused('MCP servers'),
  skills_dir: refused('a folder of skills'),
  gpu_types: unused,
  build_timeout_sec: unused,
  storage_mb: unused,
  storage: unused,
}).refine(({ memory, memory_mb }) => memory === undefined || (memory_mb ?? memory) === memory, {
  path: ['memory'],
  error: 'it differs from memory_mb. Remove one.',
});

const agent = table({ ...network, timeout_sec: limit.optional(), user: user.optional() }).prefault({});

const verifier = table({
  ...network,
  timeout_sec: limit.prefault(600),
  user: user.optional(),
  env: variables,
  environment_mode: oneOf('shared', 'separate').optional(),
  environment: environment.optional(),
  collect: refused('commands that collect artifacts'),
})
  .refine(({ environment_mode, environment }) => environment_mode !== 'shared' || !environment, {
    path: ['environment'],
    error: 'a shared verifier has no environment of its own. Remove it, or set environment_mode = "separate".',
  })
  .prefault({});

const artifact = z.preprocess(
  (value) => (typeof value === 'string' ? { source: value } : value),
  table({ source: word, destination: unused, exclude: list(text), service: text.default('main') }),
);

const step = table({
  name: word.regex(/^(?!\.\.?$)[^/\\:\p{Cc}]+$/u, 'expected the name of one folder in steps/.'),
  agent,
  verifier,
  min_reward: z
    .union([number.transform((reward) => ({ reward })), z.record(z.string(), number)], {
      error: 'expected a number, or a table of numbers.',
    })
    .default({}),
  healthcheck: healthCheck.optional(),
  artifacts: list(artifact),
});

/** Harbor's task.toml, with Harbor's defaults. Its `_sec` values come out as milliseconds. */
export const taskToml = table({
  schema_version: unused,
  version: unused,
  source: unused,
  task: z.object({ keywords: list(text) }, { error: 'expected a table.' }).optional(),
  // Harbor gives the metadata no form.
  metadata: z
    .object({ category: word.optional().catch(undefined), tags: list(text).catch([]) }, { error: 'expected a table.' })
    .prefault({}),
  environment: environment.prefault({}),
  agent,
  verifier,
  solution: table({ env: variables }).prefault({}),
  steps: list(step),
  artifacts: list(artifact),
  multi_step_reward_strategy: oneOf('mean', 'final').optional(),
});

export type TaskToml = z.output<typeof taskToml>;
export type EnvironmentToml = TaskToml['environment'];
export type NetworkToml = Pick<EnvironmentToml, 'network_mode' | 'allowed_hosts'>;
export type StepToml = TaskToml['steps'][number];
