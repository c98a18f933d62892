import { isObject, valueAt } from '../json.js';
import type { Direction, Linker } from './linker.js';
import { KEYS, scalarText, TrackerRecord } from './tracker-fields.js';
import type { PlanItem } from './work-plan.js';

/** Dependencies that are written as data. */

const ORDERING = /^(?:blocks|conditional-blocks|waits-for|blocked.?by|depends.?on|requires|hard|finish.to.start)$/;
const NOT_ORDERING = /^(?:relate|discovered|duplicate|supersedes|replies|tracks|caused|validates)/;
const SUSPECT_KEY = /depend|block(?:ed|er|s)|prereq|upstream|downstream|predecess|^wait/;
const KNOWN_KEYS = new Set([...KEYS.needs, ...KEYS.blocks]);

/** Reads the keys of a record that name other items. */
export function readRecordLinks(linker: Linker, record: TrackerRecord, item: PlanItem): void {
  for (const direction of ['needs', 'blocks'] as const) {
    for (const value of record.values(KEYS[direction])) {
      const links = [value ?? []].flat();
      if (links.length === 0) linker.declared.add(item.id);
      for (const link of links) readLink(linker, item, direction, link, record.place);
    }
  }
  const [metadata] = record.values(['metadata']);
  if (isObject(metadata))
    readRecordLinks(linker, new TrackerRecord({ ...metadata, metadata: null }, record.place), item);
  for (const [key, { name, value }] of record.fields) {
    const holdsNames =
      typeof value === 'object' ? Object.keys(value ?? {}).length > 0 : typeof value === 'string' && value !== '';
    if (holdsNames && SUSPECT_KEY.test(key) && !KNOWN_KEYS.has(key)) linker.notUnderstood(record.place, name);
  }
}

function readLink(linker: Linker, item: PlanItem, direction: Direction, link: unknown, place: string): void {
  const fields = isObject(link) ? new TrackerRecord(link, place) : null;
  const name = fields ? fields.text(['dependsonid', ...KEYS.id, ...KEYS.title]) : scalarText(link);
  const type = fields?.text(['type', 'dependencytype'])?.toLowerCase() ?? 'blocks';
  const { references } = linker;
  if (name !== undefined && type === 'parent-child') item.parent ??= name;
  else if (NOT_ORDERING.test(type)) return;
  else if (name === undefined || !ORDERING.test(type))
    linker.notUnderstood(place, name ? `${type} ${name}` : 'a value that is no id');
  else {
    // In a subtask, a bare number is a sibling if there is one, and otherwise a task.
    const sibling = `${item.parent}.${name}`;
    const hasSibling = item.parent !== null && sibling !== item.id && references.positionOf(sibling) !== undefined;
    const id = hasSibling ? sibling : name;
    if (references.positionOf(id) === undefined) return linker.declare([item.id], direction, id, place);
    linker.relate([item.id], direction, [id]);
    if (direction === 'needs') linker.declared.add(item.id);
  }
}

/** `{"3": [1, 2]}`, in which each item lists what it needs, or a list of edges. */
export function readKeyedLinks(linker: Linker, data: unknown, place: string): void {
  const pairOf = (edge: unknown): [unknown, unknown] => {
    if (!isObject(edge)) return Array.isArray(edge) ? [edge[1], edge[0]] : [edge, undefined];
    const record = new TrackerRecord(edge, place);
    return [record.text(['to', 'target', 'task', ...KEYS.id]), record.values(['from', 'source', ...KEYS.needs])[0]];
  };
  const pairs = Array.isArray(data) ? data.map(pairOf) : Object.entries(isObject(data) ? data : {});
  for (const [name, needs] of pairs) {
    const owners = linker.references.exactly(scalarText(name) ?? '');
    if (!owners) linker.notUnderstood(place, scalarText(name) ?? 'an entry');
    else for (const need of [needs].flat()) linker.declare(owners, 'needs', scalarText(need) ?? 'an entry', place);
  }
}

/** The ids in each of `waves`, which are lists, or objects that hold one. */
export function wavesIn(linker: Linker, data: unknown, place: string): string[][] {
  const waves = valueAt(data, 'waves');
  return (Array.isArray(waves) ? waves : Object.values(isObject(waves) ? waves : {})).map((wave: unknown) => {
    const names = isObject(wave)
      ? new TrackerRecord(wave, place).values(['tasks', 'taskids', 'items', 'ids', 'stories'])[0]
      : wave;
    return [names].flat().flatMap((entry) => {
      const name = scalarText(valueAt(entry, 'id') ?? entry) ?? 'a wave';
      const { ids, unknown } = linker.references.resolve(name);
      if (unknown.length > 0) linker.notUnderstood(place, name);
      return ids;
    });
  });
}
