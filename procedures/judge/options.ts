import { text } from '../../tasks/yaml-schema.js';
import { SETTINGS, wholeNumber } from '../../engine/options/run-options.js';
import { settingsInFlags, type Settings } from '../../engine/options/settings.js';

const { model, prices, maxRunCost, testTimeout, concurrency, mount, env, out } = SETTINGS;
const { sandbox, image, platform, cpus, memory, processes } = SETTINGS;

const JUDGE_SETTINGS = {
  ...{ model, prices, maxRunCost, testTimeout, concurrency, mount, env, out },
  ...{ sandbox, image, platform, cpus, memory, processes },
  criteria: text,
  labels: text,
  setup: text,
  repeat: wholeNumber(1, 100),
};

export type JudgeOptions = Settings<typeof JUDGE_SETTINGS> & {
  /** The path of the criteria. */
  criteria: string;
};

export function readJudgeOptions(flags: { criteria: string }): JudgeOptions {
  return { criteria: flags.criteria, ...settingsInFlags(JUDGE_SETTINGS, flags) };
}
