import { dirname, resolve } from 'node:path';
import { serviceSchema } from '../../formats/native/schema.js';
import type { TestOptions } from '../../procedures/history/plan.js';
import { RESULT_FORMATS } from '../../tasks/task.js';
import { listOf, mapOf, oneOf, text, yesOrNo } from '../../tasks/yaml-schema.js';
import { SETTINGS, wholeNumber } from './run-options.js';
import { settingsInFile, settingsInFlags, type Settings } from './settings.js';

const { testTimeout, concurrency, recheck, sandbox, image, platform, cpus, memory, processes, mount, env, out, model } =
  SETTINGS;
const step = text.transform((command) => (command.toLowerCase() === 'none' ? '' : command));

const TEST_SETTINGS = {
  ...{ testTimeout, concurrency, recheck, sandbox, image, platform, cpus, memory, processes, mount, env, out, model },
  cache: yesOrNo,
  test: text,
  testFiles: listOf(text),
  setup: step,
  build: step,
  results: oneOf(RESULT_FORMATS),
  reports: listOf(text),
  services: mapOf(serviceSchema),
  service: listOf(
    text.refine((typed) => /^[a-z0-9][\w.-]*=\S+$/i.test(typed), 'expected NAME=IMAGE, such as db=postgres:16.'),
  ),
};

const HISTORY_SETTINGS = {
  ...TEST_SETTINGS,
  range: text,
  since: text,
  allCommits: yesOrNo,
  every: wholeNumber(1, 100_000),
  exhaustive: yesOrNo,
  accept: text,
};

const CARVE_SETTINGS = { ...TEST_SETTINGS, units: wholeNumber(1, 100_000), only: listOf(text), skeleton: text };

type Table = typeof HISTORY_SETTINGS & typeof CARVE_SETTINGS;
type Options = Omit<Settings<Table>, 'service' | 'services'> & Pick<TestOptions, 'services'>;

/** The options of `audit` and `mine`, from their flags and the `--config` file. */
export function readHistoryOptions(flags: Record<string, unknown>): Promise<Options> {
  return readOptions(HISTORY_SETTINGS as Table, flags);
}

export function readCarveOptions(flags: Record<string, unknown>): Promise<Options> {
  return readOptions(CARVE_SETTINGS as Table, flags);
}

async function readOptions(table: Table, flags: Record<string, unknown>): Promise<Options> {
  const { config } = flags;
  const fromFile = typeof config === 'string' ? await settingsInFile(table, config) : {};
  const beside = (named: string): string => resolve(dirname(config as string), named);
  for (const key of ['out', 'accept', 'skeleton'] as const) if (fromFile[key]) fromFile[key] = beside(fromFile[key]);
  if (fromFile.mount) fromFile.mount = fromFile.mount.map(beside);
  // commander sets `cache` whether or not --no-cache was typed.
  const fromFlags = settingsInFlags(table, { ...flags, cache: flags.cache === false ? false : undefined });
  const { service = [], services = [], ...options } = { ...fromFile, ...fromFlags };
  const named = service.map((typed) => typed.split(/=(.*)/s) as [string, string]);
  const all = [...services, ...named.map(([name, image]) => [name, { image }] as const)];
  return { recheck: 2, sandbox: 'auto', ...options, services: Object.fromEntries(all) };
}
