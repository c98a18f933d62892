import { resolve } from 'node:path';
import { z } from 'zod';
import { invalidAllowHost } from '../../sandbox/gateway/allow-list.js';
import { duration, listOf, oneOf, text, yesOrNo } from '../../tasks/yaml-schema.js';
import { FEEDBACK_TIERS, LOOPS, MAX_WORKERS, NETWORKS, ROUTES, type FeedbackTier } from '../../traces/settings.js';
import { number, wholeNumber, withUnit, type Settings } from './settings.js';

const rate = number(Number).refine((value) => value >= 0 && value <= 1, 'expected a rate from 0 to 1, such as 0.8.');
const amount = (example: string): z.ZodType<number> =>
  number((typed) => Number(typed.replace(/^\$/, ''))).refine(
    (value) => value > 0 && value < Infinity,
    `expected a number above 0, such as ${example}.`,
  );
const megabytes = withUnit
  .refine((typed) => /^\d+(\.\d+)?[mg]i?b?$/i.test(typed), 'expected a size such as 512m or 4g.')
  .transform((typed) => Math.ceil(parseFloat(typed) * (/g/i.test(typed) ? 1024 : 1)));
const host = text.refine((typed) => !invalidAllowHost(typed), 'expected host, host:port or *.domain.');
const time = withUnit.pipe(duration);
const timeLimit = time.refine((ms) => ms >= 1, 'expected some time, such as 90s, 30m, 2h or 3d.');
const variable = text.refine((typed) => /^[A-Za-z_]\w*(=|$)/.test(typed), 'expected NAME or NAME=VALUE.');

const minimum = text.refine(
  (typed) => /^.+=[+-]?(\d+\.?\d*|\.\d+)$/.test(typed),
  'expected KEY=MIN, such as reward=0.9.',
);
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
  showGraph: yesOrNo,
  isolated: yesOrNo,
  passReward: listOf(minimum),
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
  poll: time,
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
  testerNetwork: oneOf(['none', 'open']),
  testerAllowHost: listOf(host),
  mount: listOf(text),
  env: listOf(variable),
  temporal: text,
  store: text.transform((location) => (location.startsWith('s3://') ? location : resolve(location))),
  testers: oneOf(['own', 'any']),
  workerTimeout: time.refine((ms) => ms >= 3000, 'expected 3s or more.'),
  metrics: text.refine(
    (typed) => /^[\d.]+:\d+$/.test(typed),
    'expected an IP address and a port, such as 127.0.0.1:9464.',
  ),
  out: text,
  failUnder: rate,
};

/** With the flags that only `check` and `worker` have. */
export const SETTINGS = { ...RUN_SETTINGS, repeat: wholeNumber(1, 1000), slots: wholeNumber(1, 2000) };

/** The settings that a user gave, checked and parsed, before any default is added. */
export type Given = Settings<typeof SETTINGS>;
