import { text, yesOrNo } from '../../tasks/yaml-schema.js';
import { SETTINGS } from './run-settings.js';
import { wholeNumber } from './settings.js';

const { model, prices, maxRunCost, testTimeout, concurrency, mount, env, out } = SETTINGS;
const { sandbox, image, platform, cpus, memory, processes } = SETTINGS;

export const JUDGE_SETTINGS = {
  ...{ model, prices, maxRunCost, testTimeout, concurrency, mount, env, out },
  ...{ sandbox, image, platform, cpus, memory, processes },
  criteria: text,
  labels: text,
  setup: text,
  repeat: wholeNumber(1, 100),
};

export const TUNE_SETTINGS = {
  ...{ model, maxRunCost, prices, out },
  iterations: wholeNumber(1, 20),
  probes: wholeNumber(1, 30),
  concurrency: wholeNumber(1, 64),
  write: text,
  force: yesOrNo,
};
