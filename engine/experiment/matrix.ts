import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { isParallelLoop } from '../../dags/loops.js';
import { InputError } from '../../dags/input-error.js';
import { fields, listOf, text } from '../../tasks/yaml-schema.js';
import { feedbackLabel } from '../../traces/results/trial-profile.js';
import type { Given, SETTINGS } from '../options/run-settings.js';

const MOST_CELLS = 64;
const LONGEST_LABEL = 48;

/** Each axis, with the settings that it stands in for. */
const AXES = {
  agents: ['agent', 'agentCmd', 'agentFile'],
  models: ['model'],
  loops: ['loop'],
  feedback: ['feedback'],
  guidance: ['guidance'],
} as const;
type Axis = keyof typeof AXES;

/** An entry is the settings that it gives to its cells. */
export type Matrix = Partial<Record<Axis, Given[]>>;

export interface Cell<Options = Given> {
  /** Its folder. */
  name: string;
  options: Options;
}

export function matrixSchema(settings: typeof SETTINGS): z.ZodType<Matrix> {
  const { loop, ratchet, route, workers, feedback } = settings;
  const orName = <Entry>(mapping: z.ZodType<Entry>): z.ZodType<Entry> =>
    z.preprocess((data) => (typeof data === 'string' ? new Map([['name', data]]) : data), mapping);
  const axis = (entry: z.ZodType<Given>): z.ZodOptional<z.ZodType<Given[]>> =>
    listOf(entry)
      .refine((entries) => entries.length > 0, 'the list is empty. Fill it in or remove it.')
      .optional();
  const oneName = text.refine((typed) => !typed.includes(','), 'it is read as one name. Write a list as [a, b].');
  const agentEntry = fields({ name: oneName, agentCmd: text.optional(), agentFile: text.optional() });
  const loopEntry = fields({
    name: loop,
    ratchet: ratchet.optional(),
    route: route.optional(),
    workers: workers.optional(),
  });
  return fields({
    agents: axis(orName(agentEntry).transform(({ name, ...rest }) => ({ agent: name, ...defined(rest) }))),
    models: axis(oneName.transform((model) => ({ model }))),
    loops: axis(orName(loopEntry).transform(({ name, ...rest }) => ({ loop: name, ...defined(rest) }))),
    feedback: axis(feedback.transform((tiers) => ({ feedback: tiers }))),
    guidance: axis(text.transform((file) => (file.toLowerCase() === 'none' ? {} : { guidance: file }))),
  }).refine(
    (matrix) => Object.values(matrix).some(Boolean),
    'it has no axis. Add agents, models, loops, feedback or guidance.',
  );
}

/** Every combination, the last axis changing fastest. A flag wins here too: it takes the place of its axis. */
export function cellsOf(matrix: Matrix, fromFile: Given, fromFlags: Given, path: string): Cell[] {
  const keyOf = (axis: Axis, given: Given): string | undefined => AXES[axis].find((key) => given[key] !== undefined);
  const axes = (Object.keys(AXES) as Axis[]).filter((axis) => matrix[axis] && !keyOf(axis, fromFlags));
  for (const axis of axes.filter((axis) => keyOf(axis, fromFile)))
    throw new InputError(`${path}: matrix.${axis} and ${keyOf(axis, fromFile)} are both given. Remove one.`);
  const count = axes.reduce((product, axis) => product * matrix[axis]!.length, 1);
  if (count > MOST_CELLS)
    throw new InputError(`${path}: matrix: its ${count} cells are more than the limit of ${MOST_CELLS}. Split it up.`);

  const combinations = axes.reduce<Given[]>(
    (sofar, axis) => sofar.flatMap((given) => matrix[axis]!.map((entry) => ({ ...given, ...entry }))),
    [{}],
  );
  const anyParallel = combinations.some(({ loop }) => isParallelLoop(loop));
  const cells = combinations.map((own) => {
    const options = { ...fromFile, ...own, ...fromFlags };
    // What is set for the whole experiment and only `dynamic` has is meant for those cells.
    return anyParallel && !isParallelLoop(own.loop) ? { ...options, workers: own.workers, route: own.route } : options;
  });
  const labels = cells.map((options) => axes.map((axis) => labelOf(axis, options)));
  const wholeLabels = labels.map((parts) => parts.join(', '));
  const twin = wholeLabels.find((label, index) => wholeLabels.indexOf(label) < index);
  if (twin) throw new InputError(`${path}: matrix: two cells are both "${twin}". Remove or rename an entry.`);
  return cells.map((options, index) => {
    const parts = labels[index]!.map((label) => label.replace(/[^\w.+-]+/g, '-').slice(-LONGEST_LABEL));
    // It is labelled as it was typed, and like any path in the file it starts at the file's folder.
    if (axes.includes('guidance') && options.guidance) options.guidance = resolve(dirname(path), options.guidance);
    return { name: [String(index + 1).padStart(2, '0'), ...parts].join('_'), options };
  });
}

function labelOf(axis: Axis, { agent, model, loop, workers, route, ratchet, feedback, guidance }: Given): string {
  if (axis === 'guidance') return guidance ?? 'none';
  if (axis === 'loops') return [loop, workers, route, ratchet && 'ratchet'].filter(Boolean).join('-');
  return axis === 'agents' ? agent! : axis === 'models' ? model! : feedbackLabel(feedback!);
}

function defined(given: Given): Given {
  return Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
}
