import { InputError } from '../dags/input-error.js';

type Edge = [from: string, to: string];

const SHAPE = '{"nodes": [{"id": "a"}, {"id": "b"}], "edges": [{"from": "a", "to": "b"}]}';

/** The graph in an agent's plan.json, with each node and edge once. `from` is the prerequisite. */
export function parsePlanJson(text: string): { nodes: string[]; edges: Edge[] } {
  const plan = parseJson(text);
  if ((property(plan, 'nodes') ?? property(plan, 'edges')) === undefined) throw invalid('it has no "nodes"');
  const nodes = listAt(plan, 'nodes').map((node, position) =>
    toId(property(node, 'id') ?? node, `nodes[${position}].id`),
  );
  const edges = listAt(plan, 'edges').map((edge, position): Edge => [
    toId(property(edge, 'from'), `edges[${position}].from`),
    toId(property(edge, 'to'), `edges[${position}].to`),
  ]);
  return {
    nodes: [...new Set([...nodes, ...edges.flat()])],
    edges: [...new Map(edges.map((edge) => [JSON.stringify(edge), edge])).values()],
  };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch (error) {
    // The parser's message quotes the text, which may hold anything.
    throw invalid(`it is not valid JSON (${(error as SyntaxError).message.replace(/\p{C}+/gu, ' ')})`);
  }
}

/** A key's value, with the key in any letter case. A `null` counts as absent. */
function property(data: unknown, key: string): unknown {
  if (typeof data !== 'object' || data === null) return undefined;
  const values = data as Record<string, unknown>;
  const typed = key in values ? key : Object.keys(values).find((name) => name.toLowerCase() === key);
  return values[typed ?? key] ?? undefined;
}

function listAt(plan: unknown, key: string): unknown[] {
  const list = property(plan, key) ?? [];
  if (!Array.isArray(list)) throw invalid(`"${key}" is not a list`);
  return list;
}

function toId(value: unknown, place: string): string {
  if (typeof value === 'number' || (typeof value === 'string' && value !== '')) return String(value);
  throw invalid(`${place} is missing, or is neither text nor a number`);
}

function invalid(problem: string): InputError {
  return new InputError(`plan.json: ${problem}. Write it as ${SHAPE}.`);
}
