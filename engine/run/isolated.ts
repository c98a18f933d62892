import type { TaskFormat } from '../../activities/format.js';
import { Graph, needsByPosition } from '../../dags/graph.js';
import { InputError } from '../../dags/input-error.js';
import type { StoredTask } from '../../tasks/stored.js';
import type { Task, TaskSpec, Unit } from '../../tasks/task.js';
import type { EventOf } from '../../traces/events.js';
import type { RunOptions } from '../options/run-options.js';
import { listed } from '../text.js';
import { formatOf, type Parts } from './parts.js';

/** Each trial holds its ancestors' patches, so the work grows with the square of this. */
const MAX_UNITS = 2000;

/** The units that get a trial of their own. One without a requirement asks nothing of an agent. */
export function isolatedUnits({ units }: TaskSpec): Unit[] {
  return units.filter(({ tested, requirement }) => tested && requirement !== null);
}

/** Throws unless every unit of these tasks can be given its ancestors' gold. */
export function checkIsolable(tasks: readonly Task[], parts: Parts, { replay }: RunOptions): void {
  if (replay !== undefined)
    throw new InputError('--isolated: a replay begins from recorded code, and not from gold. Leave one out.');
  const faults = new Map(tasks.map((task) => [task, faultOf(task, formatOf(task, parts))]));
  const [task, fault] = [...faults].find(([, own]) => own !== null) ?? [];
  if (!task) return;
  const others = tasks.filter((own) => faults.get(own) === null).map(({ id }) => id);
  const choice =
    others.length > 0
      ? `Or use --include to choose from: ${listed(others, 30)}.`
      : 'Or leave --isolated out, or take a task from `pawl get core`.';
  throw new InputError(`${task.folder}: --isolated starts each unit from its ancestors' gold, and ${fault} ${choice}`);
}

/** A task of each unit alone, with what its trace says of where it is from. `stored` is the blob of the whole task. */
export function* isolate(whole: StoredTask, stored: string): Generator<[StoredTask, EventOf<'started'>['isolated']]> {
  const { staged, ...rest } = whole;
  const graph = new Graph(needsByPosition(whole.units));
  const layers = new Map(
    graph.layers.flatMap((groups, layer) =>
      groups.flatMap(({ units }) => units.map((at) => [whole.units[at]!, layer] as const)),
    ),
  );
  const inOrder = graph.order().map((at) => whole.units[at]!.id);
  const gold = new Map(whole.gold);
  const patchesOf = (ids: string[]): StoredTask['gold'] =>
    ids.flatMap((id) => (gold.has(id) ? [[id, gold.get(id)!]] : []));
  for (const unit of isolatedUnits(whole)) {
    const ancestors = ancestorsOf([unit], whole);
    const task: StoredTask = {
      ...rest,
      id: `${whole.id}@${unit.id}`,
      units: [{ ...unit, needs: [], retires: undefined }],
      gold: patchesOf([unit.id]),
      isolatedFrom: { stored, gold: patchesOf(inOrder.filter((id) => ancestors.has(id))) },
    };
    yield [task, { task: whole.id, unit: unit.id, layer: layers.get(unit)! }];
  }
}

function faultOf(task: Task, format: TaskFormat): string | null {
  const units = isolatedUnits(task);
  if (!format.hasGoldPerUnit || format.open)
    return `a ${format.name} task cannot be taken apart so. Use one with a pawl.yaml.`;
  if (task.gold.size === 0) return 'this task has none. Add gold/<unit>.diff for each unit.';
  if (units.length === 0) return 'no unit has both a requirement and tests. Add one.';
  if (units.length > MAX_UNITS) return `this task has more than ${MAX_UNITS} tested units. Split it up.`;
  const ancestors = ancestorsOf(units, task);
  const missing = task.units.filter(
    ({ id, requirement }) => ancestors.has(id) && requirement !== null && !task.gold.has(id),
  );
  return missing.length > 0
    ? `there is none for ${listed(missing.map(({ id }) => id))}. Add gold/<unit>.diff for each.`
    : null;
}

function ancestorsOf(units: readonly Unit[], task: TaskSpec): Set<string> {
  const needsOf = new Map(task.units.map(({ id, needs }) => [id, needs]));
  const ancestors = new Set(units.flatMap(({ needs }) => needs));
  for (const id of ancestors) for (const need of needsOf.get(id)!) ancestors.add(need);
  return ancestors;
}
