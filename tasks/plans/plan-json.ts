import { InputError } from '../../dags/input-error.js';
import { parseJson, valueAt } from '../json.js';
import { PlanBuilder, type ReadPlan } from './builder.js';

const SHAPE = '{"nodes": [{"id": "a"}, {"id": "b"}], "edges": [{"from": "a", "to": "b"}]}';

/** How a line of a plan is named. Whoever reads the file puts its path in front. */
export const planLine = (line: number): string => `line ${line}`;

/** The graph in the text of an agent's plan.json. */
export function parsePlanJson(text: string): ReadPlan {
  return readNodesAndEdges(parseJson(text.replace(/^\uFEFF/, ''), planLine));
}

/** `from` is the prerequisite. The ends of an edge need not be among the nodes. */
export function readNodesAndEdges(data: unknown): ReadPlan {
  if ((valueAt(data, 'nodes') ?? valueAt(data, 'edges')) === undefined) throw invalid('it has no "nodes"');
  const plan = new PlanBuilder();
  for (const [position, node] of listAt(data, 'nodes').entries()) {
    plan.node(toId(valueAt(node, 'id') ?? node, `nodes[${position}].id`));
  }
  for (const [position, edge] of listAt(data, 'edges').entries()) {
    const from = toId(valueAt(edge, 'from') ?? valueAt(edge, 'source') ?? endOf(edge, 0), `edges[${position}].from`);
    const to = toId(valueAt(edge, 'to') ?? valueAt(edge, 'target') ?? endOf(edge, 1), `edges[${position}].to`);
    plan.node(from).node(to).link([from], [to]);
  }
  const { nodes, edges } = plan.build();
  return { nodes, edges };
}

function endOf(edge: unknown, end: number): unknown {
  return Array.isArray(edge) && edge.length === 2 ? edge[end] : undefined;
}

function listAt(data: unknown, key: string): unknown[] {
  const list = valueAt(data, key) ?? [];
  if (!Array.isArray(list)) throw invalid(`"${key}" is not a list`);
  return list;
}

function toId(value: unknown, place: string): string {
  if (typeof value === 'number' || (typeof value === 'string' && value !== '')) return String(value);
  throw invalid(`${place} is missing, or is neither text nor a number`);
}

function invalid(problem: string): InputError {
  return new InputError(`${problem}. Write it as ${SHAPE}.`);
}
