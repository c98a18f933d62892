import { InputError } from '../../dags/input-error.js';
import { isObject, valueAt, type Fields } from '../json.js';
import { renameRepeats, type ParsedPlan } from './draft.js';
import { Linker } from './linker.js';
import { linkWaves } from './order.js';
import { readOwnStatements } from './statements.js';
import { COMMAND_KEYS, hasRecords, KEYS, prose, scalarText, TrackerRecord } from './tracker-fields.js';
import { readKeyedLinks, readRecordLinks, wavesIn } from './tracker-links.js';
import type { PlanItem } from './work-plan.js';

const LISTS = [
  'tasks',
  'userstories',
  'stories',
  'issues',
  'items',
  'steps',
  'todos',
  'features',
  'tickets',
  'units',
  'jobs',
  'plan',
];
const GROUPS = ['phases', 'epics', 'milestones', 'waves'];
const MAX_DEPTH = 20;

export interface Entry {
  data: unknown;
  place: string;
}

export interface TrackerOptions {
  format: string;
  /** What the file holds beside its tasks. */
  rest?: Fields;
  /** The order to assume if no dependency is stated. beads leaves out an empty list, so it has `none`. */
  order?: 'written' | 'priority' | 'none';
  warnings?: string[];
  /** Edges that the file lists apart from its tasks. */
  edges?: ParsedPlan['edges'];
}

interface Task {
  record: TrackerRecord;
  item: PlanItem;
}

/** The tasks in a tracker's JSON or YAML, wherever it keeps them. `null` if it has none. */
export function readTracker(data: unknown, syntax: string, depth = 0): ParsedPlan | null {
  if (Array.isArray(data)) return readEntries(entriesOf(data, ''), { format: `a ${syntax} list of tasks` });
  if (!isObject(data) || depth > 1) return null;
  const { fields } = new TrackerRecord(data, '');
  const list = LISTS.map((key) => fields.get(key)).find((field) => field && holdsTasks(field.value));
  const without = (name: string): Fields => Object.fromEntries(Object.entries(data).filter(([key]) => key !== name));
  if (list) {
    const isRalph = list.name === 'userStories';
    const isTaskMaster =
      hasRecords(list.value) && valueAt(list.value[0], 'subtasks') && valueAt(list.value[0], 'dependencies');
    const format = isRalph ? 'Ralph stories' : isTaskMaster ? 'Task Master tasks' : `${syntax} tasks`;
    return readEntries(entriesOf(list.value, list.name), {
      format,
      rest: without(list.name),
      order: isRalph ? 'priority' : 'written',
    });
  }
  const group = GROUPS.map((key) => fields.get(key)).find((field) => hasRecords(field?.value));
  if (group) {
    const tasksOf = (each: unknown): unknown => LISTS.map((key) => valueAt(each, key)).find(Boolean) ?? [each];
    const entries = (group.value as unknown[]).flatMap((each, at) => entriesOf(tasksOf(each), `${group.name}[${at}]`));
    const warnings = entriesOf(group.value, group.name).flatMap(({ data: each, place }) =>
      isObject(each) &&
      LISTS.some((key) => valueAt(each, key)) &&
      new TrackerRecord(each, place).values(KEYS.needs).flat().length > 0
        ? [`${place}: the dependencies of a whole group were left out. State them for its tasks.`]
        : [],
    );
    return readEntries(entries, {
      format: `${syntax} tasks`,
      rest: group.name === 'waves' ? data : without(group.name),
      warnings,
    });
  }
  const tags = Object.keys(data).filter((key) => LISTS.some((name) => holdsTasks(valueAt(data[key], name))));
  const filled = tags.filter((key) => Object.keys(valueAt(data[key], 'tasks') ?? [0]).length > 0);
  const tag = filled.includes('master') ? 'master' : (filled[0] ?? tags[0]);
  const plan = tag === undefined ? null : readTracker(data[tag], syntax, depth + 1);
  if (filled.length > 1) plan?.warnings.push(`only the tag "${tag}" was read, of ${filled.length}.`);
  return plan;
}

function holdsTasks(value: unknown): boolean {
  return (
    Array.isArray(value) ||
    (isObject(value) && !LISTS.some((key) => key in value) && Object.values(value).some(isObject))
  );
}

/** A list, or a mapping of ids to tasks. */
function entriesOf(list: unknown, name: string): Entry[] {
  if (Array.isArray(list)) return list.map((data: unknown, at) => ({ data, place: `${name}[${at}]` }));
  return Object.entries(isObject(list) ? list : {}).map(([id, data]) => ({
    data: isObject(data) ? { id, ...data } : { id, title: data },
    place: `${name}.${id}`,
  }));
}

export function readEntries(
  entries: Entry[],
  { format, rest = {}, order = 'written', warnings = [], edges = [] }: TrackerOptions,
): ParsedPlan {
  const tasks: Task[] = [];
  for (const entry of entries) addTask(tasks, entry, null, 0);
  const items = tasks.map(({ item }) => item);
  renameRepeats(items, warnings);
  const linker = new Linker(items, warnings);
  for (const [from, to] of edges) linker.state([from], [to]);
  const others = new TrackerRecord(rest, '');
  const waves = new Map<number, string[]>();
  for (const { record, item } of tasks) {
    readRecordLinks(linker, record, item);
    if (item.verify === null && record.values(COMMAND_KEYS).flat().some(Boolean))
      warnings.push(`${record.place}: its "verify" holds no command, and was left out. Give it as text.`);
    const parent = item.parent ?? record.text(KEYS.parent);
    item.parent =
      parent === undefined ? null : (linker.references.exactly(parent)?.find((id) => id !== item.id) ?? null);
    const wave = Number(record.text(['wave']));
    if (Number.isFinite(wave) && !waves.get(wave)?.push(item.id)) waves.set(wave, [item.id]);
    if (order === 'none' || record.values(KEYS.needs).length > 0) continue;
    readOwnStatements(
      linker,
      [item.id],
      item.text.split('\n').map((text) => ({ text, place: record.place })),
    );
  }
  for (const links of others.values(['dependencies', 'dependencygraph', 'edges']))
    readKeyedLinks(linker, links, 'dependencies');
  const listedWaves = wavesIn(linker, rest, 'waves');
  linkWaves(linker, listedWaves.length > 0 ? listedWaves : [...waves].sort(([a], [b]) => a - b).map(([, ids]) => ids));
  if (!linker.statesAny && order !== 'none') assumeOrder(linker, tasks, order === 'priority');
  const context = [...others.fields].filter(([key]) => !/^(?:dependenc|edges|waves|metadata)/.test(key));
  return linker.finish(format, prose(Object.fromEntries(context.map(([, { name, value }]) => [name, value]))));
}

/** Tasks form one chain, and the subtasks of each task another. */
function assumeOrder(linker: Linker, tasks: Task[], byPriority: boolean): void {
  const rank = ({ record }: Task): number =>
    Number(/\d+/.exec(record.text(['priority']) ?? '')?.[0] ?? Number.MAX_SAFE_INTEGER);
  const last = new Map<string | null, string>();
  for (const { item } of byPriority ? tasks.toSorted((a, b) => rank(a) - rank(b)) : tasks) {
    const before = last.get(item.parent);
    if (before !== undefined) linker.assume([before], [item.id]);
    last.set(item.parent, item.id);
  }
}

function addTask(tasks: Task[], { data, place }: Entry, parent: PlanItem | null, depth: number): void {
  if (depth > MAX_DEPTH) throw new InputError(`its subtasks nest more than ${MAX_DEPTH} deep. Flatten them.`);
  const record = new TrackerRecord(isObject(data) ? data : { title: scalarText(data) }, place);
  if (record.text(['status']) === 'tombstone' || valueAt(data, '_type') === 'memory') return;
  const own = record.text(KEYS.id) ?? record.text([...KEYS.title, 'description'])?.split('\n', 1)[0];
  if (!own) throw new InputError(`${place || 'the task'}: it has no id or title. Give it one.`);
  const item = record.toItem(parent && /^\d+$/.test(own) ? `${parent.id}.${own}` : own);
  item.parent = parent?.id ?? null;
  item.isDone ||= parent?.isDone ?? false;
  tasks.push({ record, item });
  for (const subtasks of record.values(KEYS.subtasks).filter(hasRecords)) {
    for (const entry of entriesOf(subtasks, `${place}.subtasks`)) addTask(tasks, entry, item, depth + 1);
  }
}
