import { InputError } from '../../../dags/input-error.js';
import { isObject, valueAt } from '../../../tasks/json.js';
import { quote } from '../../../tasks/wording.js';
import { parseBoolean } from '../../../tasks/yaml-schema.js';

export interface DagNode {
  /** `null` where the file does not say. */
  hasTests: boolean | null;
  needs: Set<string>;
}

/** The nodes of unit_dag.json by id, in its order. Cycles are kept. */
export function parseUnitDag(path: string, dag: unknown, warnings: string[]): Map<string, DagNode> {
  const invalid = (problem: string): InputError => new InputError(`${path}: ${problem}.`);
  const listAt = (key: string): unknown[] => {
    const list = valueAt(dag, key) ?? [];
    if (Array.isArray(list)) return list;
    throw invalid(`"${key}" is not a list`);
  };
  const toId = (value: unknown, place: string): string => {
    const id = typeof value === 'number' || typeof value === 'string' ? String(value).trim() : '';
    if (id === '' || /\p{Cc}/u.test(id)) throw invalid(`${place} is missing, or is neither a name nor a number`);
    return id;
  };
  const toFlag = (value: unknown, place: string): boolean | null => {
    if (value === undefined) return null;
    if (typeof value === 'boolean' || typeof value === 'number') return Boolean(value);
    const flag = typeof value === 'string' ? parseBoolean(value) : null;
    if (flag === null) throw invalid(`${place} is neither true nor false`);
    return flag;
  };

  if (valueAt(dag, 'nodes') === undefined) throw invalid('it has no "nodes"');
  const nodes = new Map<string, DagNode>();
  for (const [position, node] of listAt('nodes').entries()) {
    const id = toId(isObject(node) ? valueAt(node, 'id') : node, `nodes[${position}].id`);
    const hasTests = toFlag(valueAt(node, 'has_tests'), `nodes[${position}].has_tests`);
    if (hasTests || !nodes.has(id)) nodes.set(id, { hasTests, needs: new Set() });
  }

  const unknown = new Set<string>();
  for (const [position, edge] of listAt('edges').entries()) {
    const from = toId(valueAt(edge, 'from'), `edges[${position}].from`);
    const to = toId(valueAt(edge, 'to'), `edges[${position}].to`);
    for (const id of [from, to]) if (!nodes.has(id)) unknown.add(id);
    if (from !== to && nodes.has(from)) nodes.get(to)?.needs.add(from);
  }
  const [first] = unknown;
  if (first) warnings.push(`${path}: edges that name no node are left out, such as those of ${quote(first)}.`);
  return nodes;
}
