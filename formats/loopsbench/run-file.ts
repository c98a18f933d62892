import { resolve } from 'node:path';
import { z } from 'zod';
import { quote, suggest } from '../../tasks/wording.js';
import { readYamlFile } from '../../tasks/yaml-file.js';
import { listOf, oneOf, parseBoolean, text } from '../../tasks/yaml-schema.js';
import { agentNamed, modelNamed, roundsOf } from './names.js';

const STRATEGIES = ['local-build', 'remote', 'local-existing'] as const;
const MOST_SECONDS = 10 * 365 * 86_400;

/** A LoopsBench run file in Pawl's terms. Times are in milliseconds. */
export interface UpstreamRun {
  tasks?: string[];
  out?: string;
  include?: string[];
  exclude?: string[];
  agent?: string;
  model?: string;
  rounds?: number;
  concurrency?: number;
  attempts?: number;
  agentTime?: number;
  testTimeout?: number;
  timeoutMultiplier?: number;
  imageStrategy?: (typeof STRATEGIES)[number];
  warnings: string[];
}

const number = (fits: (value: number) => boolean, expected: string): z.ZodType<number> =>
  text.transform((typed) => Number(typed.replace(/(?<=\d)_(?=\d)/g, ''))).refine(fits, `expected ${expected}.`);
const count = number((n) => Number.isInteger(n) && n >= 1 && n <= 10_000, 'a whole number from 1 to 10000');
const seconds = number((n) => n >= 0 && n <= MOST_SECONDS, 'a number of seconds, such as 7200');
const rounds = text
  .refine((typed) => roundsOf(typed) !== null, 'expected a whole number, or "unlimited".')
  .transform((typed) => roundsOf(typed)!);

/** A mapping whose other keys are kept, so that they can be warned of. Keys are read in any letter case. */
function mapping<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<Partial<z.output<z.ZodObject<Shape>>>> {
  const toObject = (data: unknown): unknown =>
    data instanceof Map
      ? Object.fromEntries([...(data as Map<string, unknown>)].map(([key, value]) => [key.toLowerCase(), value]))
      : null;
  const object = z.looseObject(shape, 'expected lines of the form "key: value".').partial();
  return z.preprocess(toObject, object) as z.ZodType<Partial<z.output<z.ZodObject<Shape>>>>;
}

const HONOURED = {
  dataset_path: text,
  output_path: text,
  run_id: text,
  task_ids: listOf(text),
  exclude_task_ids: listOf(text),
  agent: text,
  model: text,
  model_name: text,
  agent_kwargs: mapping({ outer_loop_count: rounds }),
  n_concurrent: count,
  n_concurrent_trials: count,
  n_attempts: count,
  global_timeout_multiplier: number((n) => n > 0 && n <= 1000, 'a number above 0 and up to 1000, such as 1.5'),
  global_agent_timeout_sec: seconds,
  global_test_timeout_sec: seconds,
  docker_image_strategy: oneOf(STRATEGIES),
  no_rebuild: text.transform(parseBoolean).refine((value) => value !== null, 'expected true or false.'),
};
const runFile = mapping(HONOURED);
type RunFile = z.output<typeof runFile>;

/** LoopsBench's other keys, with what to do in their place. */
const ADVICE = new Map([
  ['n_tasks', 'Every selected task runs. Choose fewer with --include.'],
  ['docker_image_namespace', 'Prebuilt images come from "loopsbench". Name another with --image.'],
  ['docker_image_tag', 'Prebuilt images are taken at "latest". Name another with --image.'],
  ['agent_import_path', 'Bring your own agent with --agent-cmd or --agent-file.'],
  ['model_config_path', "Export the provider's key for Pawl, and pass other variables with --env."],
  ['network', 'Use --network and --allow-host.'],
  ['cleanup', 'Images are kept.'],
  ['log_level', 'Logs are in the run folder.'],
  ['livestream', "The agent's output is in the run folder."],
]);
const KEYS = [...Object.keys(HONOURED), ...ADVICE.keys()];

/** Reads a LoopsBench run file. Gives `null` for a file with none of the keys that only LoopsBench has. */
export async function readUpstreamRunFile(path: string): Promise<UpstreamRun | null> {
  const yaml = await readYamlFile(path);
  const typedKeys = Object.keys(yaml.parse(mapping({}).catch({})));
  if (!typedKeys.some((key) => key.includes('_') && KEYS.includes(key))) return null;

  const file = yaml.parse(runFile);
  if (file.no_rebuild && file.docker_image_strategy)
    throw yaml.error(['no_rebuild'], 'no_rebuild: docker_image_strategy is given too. Remove no_rebuild.');
  const options = optionsOf(file);
  const warnings = [...ignoredKeys(file), ...doubts(file, options)].map((warning) => `${path}: ${warning}`);
  return { ...Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)), warnings };
}

/** As in LoopsBench, paths start at the working folder, and an empty list or a time of 0 is no setting. */
function optionsOf(file: RunFile): Omit<UpstreamRun, 'warnings'> {
  const model = file.model_name ?? file.model;
  const milliseconds = (time?: number): number | undefined => (time ? Math.ceil(time * 1000) : undefined);
  return {
    tasks: file.dataset_path ? [resolve(file.dataset_path)] : undefined,
    out: outFolder(file),
    include: file.task_ids?.length ? file.task_ids : undefined,
    exclude: file.exclude_task_ids?.length ? file.exclude_task_ids : undefined,
    agent: (file.agent && agentNamed(file.agent)) ?? undefined,
    model: model && modelNamed(model),
    rounds: file.agent_kwargs?.outer_loop_count,
    concurrency: file.n_concurrent_trials ?? file.n_concurrent,
    attempts: file.n_attempts,
    agentTime: milliseconds(file.global_agent_timeout_sec),
    testTimeout: milliseconds(file.global_test_timeout_sec),
    timeoutMultiplier: file.global_timeout_multiplier,
    imageStrategy: file.no_rebuild ? 'local-existing' : file.docker_image_strategy,
  };
}

/** The prefix keeps Pawl from writing over the results.json of a LoopsBench run with the same id. */
function outFolder({ output_path: parent, run_id: id }: RunFile): string | undefined {
  if (parent === undefined && id === undefined) return undefined;
  const name = id ?? new Date().toISOString().slice(0, 19).replace('T', '-').replaceAll(':', '');
  return resolve(parent ?? 'runs', `pawl-${name.replace(/[^\w.-]+/g, '-')}`);
}

function ignoredKeys(file: RunFile): string[] {
  const keysOf = (values: object = {}): string[] =>
    Object.entries(values).flatMap(([key, value]) => (value === undefined ? [] : [key]));
  const advice = (key: string): string =>
    ADVICE.get(key) ??
    suggest(key, KEYS, "It is not a key of a LoopsBench run file. Give Pawl's own settings as flags.");
  return [
    ...keysOf(file)
      .filter((key) => !Object.hasOwn(HONOURED, key))
      .map((key) => `${quote(key)} has no effect. ${advice(key)}`),
    ...keysOf(file.agent_kwargs)
      .filter((key) => key !== 'outer_loop_count')
      .map((key) => `${quote(`agent_kwargs.${key}`)} has no effect. Pawl reads only outer_loop_count there.`),
  ];
}

function doubts(file: RunFile, { agent, model }: Omit<UpstreamRun, 'warnings'>): string[] {
  const found: string[] = [];
  if (file.agent && !agent)
    found.push(`Pawl has no agent ${quote(file.agent)}. Name one with --agent, --agent-cmd or --agent-file.`);
  if (model?.includes('/'))
    found.push(`the model ${quote(model)} is asked for by that whole name. If its name is another, give --model.`);
  return found;
}
