import { isObject, tryJson } from '../../../tasks/json.js';

/** What test.sh wrote is of no use. That is the task's fault, so it is never a score. */
export class RewardError extends Error {}

export type Rewards = Map<string, number>;

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** From the texts of reward.json and reward.txt, each `null` if it was not written. The first has precedence. */
export function readRewards(json: string | null, text: string | null): Rewards {
  if (json !== null) return fromJson(json.trim());
  if (text !== null) return fromText(text.trim());
  throw new RewardError('wrote no reward.txt or reward.json in /logs/verifier');
}

/** Why the rewards do not pass; `null` if they do. Without `minimums`, `reward` must be 1, or all must if none has that name. */
export function shortfallOf(rewards: Rewards, minimums: Record<string, number> | undefined): string | null {
  const named = (key: string): string => (key === 'reward' ? 'its reward' : `its reward ${JSON.stringify(key)}`);
  if (minimums) {
    const missing = Object.keys(minimums).find((key) => !rewards.has(key));
    if (missing !== undefined)
      throw new RewardError(
        `wrote no reward ${JSON.stringify(missing)} for --pass-reward, but only: ${[...rewards.keys()].join(', ')}`,
      );
    const [key, minimum] =
      Object.entries(minimums).find(([key, minimum]) => !meetsAll(rewards, { [key]: minimum })) ?? [];
    return key === undefined ? null : `${named(key)} is ${rewards.get(key)}, below ${minimum}`;
  }
  const deciding = [...rewards].filter(([key]) => key === 'reward' || !rewards.has('reward'));
  const [key, value = 0] = deciding.find(([, value]) => value !== 1) ?? [];
  if (deciding.length === 1 && value > 1)
    throw new RewardError(
      `wrote a reward of ${value}, on a scale where 1 is not the best. Say what passes with --pass-reward ${key}=MIN`,
    );
  return key === undefined ? null : `${named(key)} is ${value}`;
}

export function meetsAll(rewards: Rewards, minimums: Record<string, number>): boolean {
  return Object.entries(minimums).every(([name, minimum]) => (rewards.get(name) ?? -Infinity) >= minimum);
}

function fromText(text: string): Map<string, number> {
  if (DECIMAL.test(text) && Number.isFinite(Number(text))) return new Map([['reward', Number(text)]]);
  throw new RewardError(`wrote a reward.txt that is not one number: ${JSON.stringify(text.slice(0, 60))}`);
}

function fromJson(text: string): Map<string, number> {
  const unfit = new RewardError('wrote a reward.json that is not a JSON object of numbers');
  const data = tryJson(text);
  if (!isObject(data)) throw unfit;
  const entries = Object.entries(data);
  if (entries.length === 0) throw new RewardError('wrote a reward.json with no reward in it');
  // To Harbor, true is 1.
  if (!entries.every(([, value]) => typeof value === 'boolean' || Number.isFinite(value))) throw unfit;
  return new Map(entries.map(([name, value]) => [name, Number(value)]));
}
