import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { isModulePath } from '../../agents/module.js';
import { invalidAllowHost } from '../../sandbox/gateway/allow-list.js';
import { duration, listOf, oneOf, text, yesOrNo } from '../../tasks/yaml-schema.js';
import { FEEDBACK_TIERS, LOOPS, MAX_WORKERS, NETWORKS, ROUTES, type FeedbackTier } from '../../traces/settings.js';
import { cellsOf, matrixSchema, type Cell, type Matrix } from '../experiment/matrix.js';
import { readUpstreamRunFile, type UpstreamRun } from '../../formats/loopsbench/run-file.js';
import { refuseIdleFlags } from '../replay/flags.js';
import { settingsInFile, settingsInFlags, type Settings } from './settings.js';

export function wholeNumber(least: number, most: number): z.ZodType<number> {
  const fits = (typed: string): boolean => /^\d+$/.test(typed) && Number(typed) >= least && Number(typed) <= most;
  return text.refine(fits, `expected a whole number from ${least} to ${most}.`).transform(Number);
}

const rate = text
  .transform(Number)
  .refine((value) => value >= 0 && value <= 1, 'expected a rate from 0 to 1, such as 0.8.');
const amount = (example: string): z.ZodType<number> =>
  text
    .transform((typed) => Number(typed.replace(/^\$/, '')))
    .refine((value) => value > 0 && value < Infinity, `expected a number above 0, such as ${example}.`);
const megabytes = text
  .refine((typed) => /^\d+(\.\d+)?[mg]i?b?$/i.test(typed), 'expected a size such as 512m or 4g.')
  .transform((typed) => Math.ceil(parseFloat(typed) * (/g/i.test(typed) ? 1024 : 1)));
const host = text.refine((typed) => !invalidAllowHost(typed), 'expected host, host:port or *.domain.');
const timeLimit = duration.refine((ms) => ms >= 1, 'expected some time, such as 90s, 30m, 2h or 3d.');
const variable = text.refine((typed) => /^[A-Za-z_]\w*(=|$)/.test(typed), 'expected NAME or NAME=VALUE.');

const tiers = listOf(text)
  .transform((lists) => lists.flatMap((list) => list.split(/[\s,+]+/)).filter(Boolean))
  .pipe(listOf(oneOf(['none', ...FEEDBACK_TIERS])) as z.ZodType<('none' | FeedbackTier)[], string[]>)
  .transform((chosen) => FEEDBACK_TIERS.filter((tier) => chosen.includes(tier)));

/** The keys of a run's config file. */
export const RUN_SETTINGS = {
  agent: text,
  agentCmd: text,
  agentFile: text,
  model: text,
  loop: oneOf(LOOPS),
  workers: wholeNumber(1, MAX_WORKERS),
  route: oneOf(ROUTES),
  ratchet: yesOrNo,
  feedback: tiers,
  feedbackModel: text,
  judgeModel: text,
  guidance: text,
  replay: text,
  rounds: wholeNumber(0, 1_000_000),
  agentTime: timeLimit,
  roundTime: timeLimit,
  maxTrialTokens: wholeNumber(1, 1e15),
  maxTrialSteps: wholeNumber(1, 1e9),
  maxTrialCost: amount('2.50'),
  maxRunCost: amount('100'),
  maxWait: timeLimit,
  prices: text,
  poll: duration,
  recheck: wholeNumber(0, 100),
  control: yesOrNo,
  preset: oneOf(['loopsbench']),
  tasks: listOf(text),
  include: listOf(text),
  exclude: listOf(text),
  testTimeout: timeLimit,
  attempts: wholeNumber(1, 10_000),
  concurrency: wholeNumber(1, 2000),
  sandbox: text.transform((name) => name.toLowerCase()),
  image: text,
  platform: text.refine((typed) => /^linux\/\w+(\/\w+)?$/.test(typed), 'expected a platform such as linux/amd64.'),
  cpus: amount('1.5'),
  memory: megabytes,
  processes: wholeNumber(16, 4_000_000),
  network: oneOf(NETWORKS),
  allowHost: listOf(host),
  mount: listOf(text),
  env: listOf(variable),
  temporal: text,
  store: text.transform((location) => (location.startsWith('s3://') ? location : resolve(location))),
  testers: oneOf(['own', 'any']),
  workerTimeout: duration.refine((ms) => ms >= 3000, 'expected 3s or more.'),
  metrics: text.refine(
    (typed) => /^[\d.]+:\d+$/.test(typed),
    'expected an IP address and a port, such as 127.0.0.1:9464.',
  ),
  out: text,
  failUnder: rate,
};

/** With the flags that only `check` and `worker` have. */
export const SETTINGS = { ...RUN_SETTINGS, repeat: wholeNumber(1, 1000), slots: wholeNumber(1, 2000) };

export type Given = Settings<typeof SETTINGS>;

export const DEFAULTS = {
  loop: 'ralph',
  rounds: 3,
  poll: 15_000,
  recheck: 1,
  attempts: 1,
  concurrency: 4,
  sandbox: 'auto',
  network: 'gateway',
} as const;

/** Durations are in milliseconds. */
export type RunOptions = Given &
  Required<Pick<Given, keyof typeof DEFAULTS>> &
  Pick<UpstreamRun, 'timeoutMultiplier' | 'imageStrategy'> & {
    /** Nothing will run, so no key and no sandbox need be there. */
    dryRun?: boolean;
    /** Lock files are not read. */
    unlocked?: boolean;
  };
export type Flags = Partial<Record<keyof Given | 'config', unknown>>;

export async function readRunOptions(flags: Flags, warn?: (text: string) => void): Promise<RunOptions> {
  return (await readRunOrder(flags, warn)).options;
}

/** With a matrix in the config file, `options` are what its `cells` share. */
export async function readRunOrder(
  flags: Flags,
  warn?: (text: string) => void,
): Promise<{ options: RunOptions; cells?: Cell<RunOptions>[] }> {
  const fromFlags = readFlags(flags);
  const { matrix, ...fromFile } = typeof flags.config === 'string' ? await readConfig(flags.config, warn) : {};
  if (fromFlags.agent ?? fromFlags.agentCmd ?? fromFlags.agentFile)
    fromFile.agent = fromFile.agentCmd = fromFile.agentFile = undefined;
  const cells = matrix && cellsOf(matrix, fromFile, fromFlags, flags.config as string);
  return {
    options: withDefaults({ ...fromFile, ...fromFlags }),
    cells: cells?.map(({ name, options }) => ({ name, options: withDefaults(options) })),
  };
}

function withDefaults(given: Given): RunOptions {
  refuseIdleFlags(given);
  return { ...DEFAULTS, ...(given.preset && { recheck: 0 }), ...given };
}

/** With a server and a store of its own, a run is played by `pawl worker`s, not by this process. */
export function isFleet({ temporal, store }: Given): boolean {
  return temporal !== undefined && store !== undefined;
}

export function readFlags(flags: Flags): Given {
  return settingsInFlags(SETTINGS, flags);
}

async function readConfig(path: string, warn?: (text: string) => void): Promise<Given & { matrix?: Matrix }> {
  const upstream = await readUpstreamRunFile(path);
  if (upstream) {
    const { warnings, ...given } = upstream;
    for (const warning of warnings) warn?.(warning);
    return { preset: 'loopsbench', ...given };
  }
  const given = await settingsInFile({ ...RUN_SETTINGS, matrix: matrixSchema(SETTINGS) }, path);
  for (const part of [given, ...(given.matrix?.agents ?? [])]) anchorPaths(part, path);
  return given;
}

/** A path in a config file starts at the file's folder. */
function anchorPaths(given: Given, path: string): void {
  const beside = (named: string): string => resolve(dirname(path), named);
  for (const key of ['mount', 'tasks'] as const) if (given[key]) given[key] = given[key].map(beside);
  for (const key of ['out', 'agentFile', 'prices', 'guidance', 'replay'] as const)
    if (given[key]) given[key] = beside(given[key]);
  if (given.agent && isModulePath(given.agent)) given.agent = beside(given.agent);
}
