import { dirname, resolve } from 'node:path';
import { isModulePath } from '../../agents/module.js';
import { readUpstreamRunFile, type UpstreamRun } from '../../formats/loopsbench/run-file.js';
import { cellsOf, matrixSchema, type Cell, type Matrix } from '../experiment/matrix.js';
import { refuseIdleFlags } from '../replay/flags.js';
import { RUN_SETTINGS, SETTINGS, type Given } from './run-settings.js';
import { settingsInFile, settingsInFlags } from './settings.js';

export type { Given };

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
    /** The user gave no number of rounds. */
    hasDefaultRounds?: boolean;
    /** Lock files are not read. */
    unlocked?: boolean;
  };
export type Flags = Partial<Record<keyof Given | 'config', unknown>>;

/** Completes checked settings with the defaults. */
export function withDefaults(given: Given): RunOptions {
  refuseIdleFlags(given);
  return { ...DEFAULTS, ...(given.preset && { recheck: 0 }), ...given, hasDefaultRounds: given.rounds === undefined };
}

/** A run that names both a Temporal server and a shared store runs on `pawl worker`s, not in this process. */
export function isFleet({ temporal, store }: Given): boolean {
  return temporal !== undefined && store !== undefined;
}

export function readFlags(flags: Flags): Given {
  return settingsInFlags(SETTINGS, flags);
}

interface RunConfig {
  /** In an experiment, these are what all its cells share. */
  options: RunOptions;
  /** Present if the config file has a matrix, which makes the run an experiment. */
  cells?: Cell<RunOptions>[];
}

/** Merges a run's flags, its config file and the defaults. A flag wins over the file. */
export async function readRunConfig(flags: Flags, onMessage?: (text: string) => void): Promise<RunConfig> {
  const fromFlags = readFlags(flags);
  if (typeof flags.config !== 'string') return { options: withDefaults(fromFlags) };
  const { matrix, ...fromFile } = await readConfigFile(flags.config, onMessage);
  if (fromFlags.agent ?? fromFlags.agentCmd ?? fromFlags.agentFile)
    fromFile.agent = fromFile.agentCmd = fromFile.agentFile = undefined;
  const cells = matrix && cellsOf(matrix, fromFile, fromFlags, flags.config);
  return {
    options: withDefaults({ ...fromFile, ...fromFlags }),
    cells: cells?.map(({ name, options }) => ({ name, options: withDefaults(options) })),
  };
}

export async function readRunOptions(flags: Flags, onMessage?: (text: string) => void): Promise<RunOptions> {
  return (await readRunConfig(flags, onMessage)).options;
}

async function readConfigFile(path: string, onMessage?: (text: string) => void): Promise<Given & { matrix?: Matrix }> {
  const upstream = await readUpstreamRunFile(path);
  if (upstream) {
    const { warnings, ...given } = upstream;
    for (const warning of warnings) onMessage?.(warning);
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
