import { InputError } from '../../dags/input-error.js';
import { isObject, valueAt } from '../json.js';
import type { ParsedPlan } from './draft.js';
import { readNodesAndEdges } from './plan-json.js';
import { KEYS, scalarText, TrackerRecord } from './tracker-fields.js';
import { readEntries, readTracker } from './trackers.js';

/** The plan in parsed JSON or YAML. */
export function readDataPlan(data: unknown, syntax: 'JSON' | 'YAML'): ParsedPlan {
  if (valueAt(data, 'nodes') !== undefined) return readGraph(data, syntax);
  const tracked = readTracker(data, syntax);
  if (tracked) return tracked;
  if (valueAt(data, 'edges') !== undefined) return readGraph(data, syntax);
  if (valueAt(data, 'id') !== undefined)
    return readEntries([{ data, place: 'the task' }], { format: `one ${syntax} task` });
  const entries = Object.entries(isObject(data) ? data : {});
  const fieldsOf = (value: unknown): unknown => (Array.isArray(value) ? { needs: value } : value);
  const keyed = entries.map(([id, value]) => ({ id, fields: fieldsOf(value) }));
  const hasNeeds = ({ fields }: { fields: unknown }): boolean =>
    isObject(fields) && new TrackerRecord(fields, '').values(KEYS.needs).length > 0;
  if (keyed.length > 1 && keyed.every(({ fields }) => isObject(fields)) && keyed.some(hasNeeds)) {
    return readEntries(
      keyed.map(({ id, fields }) => ({ data: { id, ...(fields as object) }, place: id })),
      { format: `${syntax} tasks by id` },
    );
  }
  throw new InputError(
    'it has no "nodes" or "tasks", so it is probably no plan. Write it as {"tasks": [{"id": "a"}, {"id": "b", "dependsOn": ["a"]}]}.',
  );
}

/** A plan.json. Its nodes may also have a tracker's keys. */
function readGraph(data: unknown, syntax: string): ParsedPlan {
  const graph = readNodesAndEdges(data);
  const format = `${syntax} nodes and edges`;
  const listed = (valueAt(data, 'nodes') ?? []) as unknown[];
  const idOf = (node: unknown): string => String(valueAt(node, 'id') ?? node);
  const byId = new Map<string, unknown>();
  const warnings: string[] = [];
  for (const node of listed) {
    if (byId.has(idOf(node))) warnings.push(`the id "${idOf(node).slice(0, 60)}" is repeated, and is one node.`);
    else byId.set(idOf(node), node);
  }
  for (const id of listed.length > 0 ? graph.nodes : []) {
    if (!byId.has(id)) warnings.push(`an edge names "${id.slice(0, 60)}", which is not among the nodes. It was added.`);
  }
  const others = Object.keys(data as object).filter((key) => /depend|^links$/i.test(key));
  for (const key of others) warnings.push(`"${key}" looks like dependencies, but only "edges" was read.`);
  const context = ['goal', 'description'].flatMap((key) => scalarText(valueAt(data, key)) ?? []).join('\n\n');
  const basis = graph.edges.length > 0 ? 'stated' : 'none';
  if (!listed.some((node) => isObject(node) && Object.keys(node).length > 1))
    return { ...graph, format, basis, context, warnings };

  const entries = graph.nodes.map((id, at) => ({
    data: isObject(byId.get(id)) ? byId.get(id) : { id },
    place: `nodes[${at}]`,
  }));
  return { ...readEntries(entries, { format, order: 'none', warnings, edges: graph.edges }), context };
}
