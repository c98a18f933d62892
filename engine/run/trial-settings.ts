import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../../dags/input-error.js';
import { readText } from '../../tasks/text-file.js';
import { readYamlFile } from '../../tasks/yaml-file.js';
import { fields, mapOf, text } from '../../tasks/yaml-schema.js';
import type { TrialSettings } from '../../traces/settings.js';
import { variableValues } from '../folders/run-file.js';
import type { RunOptions } from '../options/run-options.js';
import type { ChosenAgent } from './choose-agent.js';
import { loopSettings } from './loop-settings.js';
import { requireKey } from './require-key.js';
import { requirePrice } from './require-price.js';

const MAX_GUIDANCE_CHARACTERS = 100_000;
const GATEWAY_VARIABLE =
  /^(ANTHROPIC|OPENAI|AZURE_OPENAI|GEMINI|GOOGLE|GOOGLE_GEMINI|CLAUDE_CODE)_(API_KEY|O?AUTH_TOKEN|BASE_URL)$/;

const dollars = text
  .transform(Number)
  .refine((price) => price >= 0 && price < Infinity, 'expected US dollars for a million tokens, such as 1.25.');
const priceList = mapOf(
  fields({ input: dollars, output: dollars, cached: dollars.optional(), cacheWrite: dollars.optional() }),
);

/** The settings that are the same for every task, checked against this machine. */
export async function sharedSettings(
  options: RunOptions,
  agent: ChosenAgent,
  usualPrices: TrialSettings['prices'] = {},
): Promise<Omit<TrialSettings, 'agentTimeMs' | 'sandbox'>> {
  if (agent.provider) requireKey(agent.provider, options);
  return {
    agent: agent.name,
    custom: agent.custom,
    agentModule: agent.module,
    model: options.model ?? null,
    ...loopSettings(options),
    judgeModel: options.judgeModel,
    guidance: options.guidance && (await readGuidance(options.guidance)),
    rounds: options.rounds,
    roundTimeMs: options.roundTime ?? null,
    sharesTime: options.preset === 'loopsbench',
    pollMs: options.poll,
    recheck: options.recheck,
    control: options.control ?? true,
    maxWaitMs: options.maxWait,
    budget: { steps: options.maxTrialSteps, tokens: options.maxTrialTokens, cost: options.maxTrialCost },
    prices: await readPrices(options, agent, usualPrices),
    image: options.image,
    platform: options.platform,
    resources: { cpus: options.cpus, memoryMb: options.memory, processes: options.processes },
    network: options.network,
    allowHosts: options.allowHost ?? [],
    testerNetwork: options.testerNetwork === 'open' ? 'open' : undefined,
    testerAllowHosts: options.testerAllowHost,
    showGraph: options.showGraph,
    passRewards: options.passReward && Object.fromEntries(options.passReward.map(readMinimum)),
    mounts: checkMounts([...(agent.mounts ?? []), ...(options.mount ?? [])]),
    env: checkVariables(typedVariables(options, agent)),
  };
}

export function typedVariables(options: RunOptions, agent: ChosenAgent): string[] {
  return [...(agent.env ?? []), ...(options.env ?? [])];
}

function readMinimum(typed: string): [key: string, minimum: number] {
  const at = typed.lastIndexOf('=');
  return [typed.slice(0, at), Number(typed.slice(at + 1))];
}

async function readGuidance(path: string): Promise<string> {
  const guidance = (await readText(path)).trim();
  if (guidance === '') throw new InputError(`${path}: the file is empty. Write the guidance, or leave --guidance out.`);
  if (guidance.length <= MAX_GUIDANCE_CHARACTERS) return guidance;
  throw new InputError(`${path}: guidance may have ${MAX_GUIDANCE_CHARACTERS} characters at most. Shorten it.`);
}

async function readPrices(
  options: RunOptions,
  { provider }: ChosenAgent,
  usual: TrialSettings['prices'],
): Promise<TrialSettings['prices']> {
  const { prices: path, model, maxTrialCost, maxRunCost } = options;
  const prices = path ? Object.fromEntries((await readYamlFile(path)).parse(priceList)) : usual;
  if (path && Object.keys(prices).length === 0)
    throw new InputError(`${path}: the file has no prices. Add one, or leave --prices out.`);
  if (model && (maxTrialCost ?? maxRunCost) !== undefined)
    await requirePrice({ flag: '--model', model, provider }, prices, options);
  return prices;
}

function checkMounts(mounts: readonly string[]): string[] {
  const missing = mounts.find((path) => !existsSync(path));
  if (missing !== undefined)
    throw new InputError(`--mount: ${missing} does not exist. Name a file or a folder of this machine.`);
  return [...new Set(mounts.map((path) => resolve(path)))];
}

function checkVariables(typed: readonly string[]): string[] {
  const names = Object.keys(variableValues(typed));
  const taken = names.find((name) => GATEWAY_VARIABLE.test(name));
  if (taken)
    throw new InputError(
      `--env: ${taken} is the gateway's, so that no key enters a sandbox. Export it for Pawl instead.`,
    );
  return names;
}
