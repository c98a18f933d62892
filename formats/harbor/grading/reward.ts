import { isObject, tryJson } from '../../../tasks/json.js';

/** What test.sh wrote is of no use. That is the task's fault, so it is never a score. */
export class RewardError extends Error {}

export interface Reward {
  /** The one that decides. */
  value: number;
  byName: Map<string, number>;
}

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** From the texts of reward.json and reward.txt, each `null` if it was not written. The first has precedence. */
export function readReward(json: string | null, text: string | null): Reward {
  if (json === null && text === null) throw new RewardError('wrote no reward.txt or reward.json in /logs/verifier');
  const byName = json === null ? fromText(text!.trim()) : fromJson(json.trim());
  const value = byName.get('reward') ?? (byName.size === 1 ? [...byName.values()][0] : undefined);
  if (value === undefined) throw new RewardError('wrote a reward.json with no "reward" key, so none of them decides');
  if (value > 1) throw new RewardError(`wrote a reward of ${value}, on a scale where 1 is not the best`);
  return { value, byName };
}

export function meetsAll({ byName }: Reward, minimums: Record<string, number>): boolean {
  return Object.entries(minimums).every(([name, minimum]) => (byName.get(name) ?? -Infinity) >= minimum);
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
  // To Harbor, true is 1.
  if (!entries.every(([, value]) => typeof value === 'boolean' || Number.isFinite(value))) throw unfit;
  return new Map(entries.map(([name, value]) => [name, Number(value)]));
}
