import { dirname, resolve } from 'node:path';
import { INCIDENT_KINDS } from '../../procedures/audit/findings.js';
import { z } from 'zod';
import { serviceSchema } from '../../formats/native/schema.js';
import type { TestOptions } from '../../procedures/history/plan.js';
import { RESULT_FORMATS } from '../../tasks/task.js';
import { listOf, mapOf, oneOf, text, yesOrNo } from '../../tasks/yaml-schema.js';
import { readYamlFile, type YamlFile } from '../../tasks/yaml-file.js';
import { SETTINGS } from './run-settings.js';
import { settingsInFlags, settingsInYaml, wholeNumber, type Settings } from './settings.js';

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
  trustTrailers: yesOrNo,
  failOn: z
    .preprocess(
      (given) => [given].flat().flatMap((own) => (typeof own === 'string' ? own.trim().split(/[\s,]+/) : [own])),
      listOf(oneOf([...INCIDENT_KINDS, 'none'] as const)),
    )
    .transform((kinds) => kinds.filter((kind) => kind !== 'none')),
};

const CARVE_SETTINGS = { ...TEST_SETTINGS, units: wholeNumber(1, 100_000), only: listOf(text), skeleton: text };

type Table = typeof HISTORY_SETTINGS & typeof CARVE_SETTINGS;
export type Options = Omit<Settings<Table>, 'service' | 'services'> & Pick<TestOptions, 'services'>;

/** The options of `audit`, `guard` and `mine`, from their flags and from the `--config` file or these settings. */
export async function readHistoryOptions(flags: Record<string, unknown>, fromFile?: Settings<Table>): Promise<Options> {
  return withFlags(HISTORY_SETTINGS as Table, flags, fromFile ?? (await inConfig(HISTORY_SETTINGS as Table, flags)));
}

export async function readCarveOptions(flags: Record<string, unknown>): Promise<Options> {
  return withFlags(CARVE_SETTINGS as Table, flags, await inConfig(CARVE_SETTINGS as Table, flags));
}

/** Paths in a file of settings are read from its own folder. */
export function historySettingsIn(path: string, file: YamlFile, table = HISTORY_SETTINGS as Table): Settings<Table> {
  const settings = settingsInYaml(table, file);
  const beside = (named: string): string => resolve(dirname(path), named);
  for (const key of ['out', 'accept', 'skeleton'] as const) if (settings[key]) settings[key] = beside(settings[key]);
  if (settings.mount) settings.mount = settings.mount.map(beside);
  return settings;
}

async function inConfig(table: Table, { config }: Record<string, unknown>): Promise<Settings<Table>> {
  return typeof config === 'string' ? historySettingsIn(config, await readYamlFile(config), table) : {};
}

function withFlags(table: Table, flags: Record<string, unknown>, fromFile: Settings<Table>): Options {
  // commander sets `cache` whether or not --no-cache was typed.
  const fromFlags = settingsInFlags(table, { ...flags, cache: flags.cache === false ? false : undefined });
  const { service = [], services = [], ...options } = { ...fromFile, ...fromFlags };
  const named = service.map((typed) => typed.split(/=(.*)/s) as [string, string]);
  const all = [...services, ...named.map(([name, image]) => [name, { image }] as const)];
  return { recheck: 2, sandbox: 'auto', ...options, services: Object.fromEntries(all) };
}
