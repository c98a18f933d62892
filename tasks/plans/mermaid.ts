import { InputError } from '../../dags/input-error.js';
import { PlanBuilder, type ReadPlan } from './builder.js';

export const MERMAID_HEADER = /^\s*(?:flowchart|graph)(?:[ \t]+(?:TB|TD|BT|LR|RL))?\s*(?:;|$)/i;
const LONGEST_LINE = 10_000;
const MAX_DEPTH = 100;
const NO_NODES =
  /^(%%|subgraph\s|end[;\s]*(%%|$)|direction\s|classDef\s|class\s|style\s|linkStyle\s|click\s|acc(Title|Descr))/;
const ID = /^[\p{L}\p{N}_]+(?:[-.][\p{L}\p{N}_]+)*/u;
const LABEL = /^(?:[[({>]+"([^"]*)"[\])}]+|\[+([^\]]*)\]+|\(+([^)]*)\)+|\{+([^}]*)\}+|>([^\]]*)\])?(?::::[\w-]+)?/;
/** The start of an arrow that has its label in the middle, with or without spaces round it. */
const INNER_LABEL = /^(?:(?:--|==)(?![-=>]|[ox][\s|])[^>]{1,200}?(?=--[->ox]|==[=>ox])|-\.(?![-.])[^>]{1,200}?(?=\.-))/;
/** Solid, thick or dotted, and maybe with a label after it. */
const ARROW = /^[-=.~]{1,20}([>ox](?!\w{2})|>)?\s*(?:\|[^|]*\|)?/;

/** A flowchart, alone or in a Markdown fence. A line without an arrowhead orders nothing. */
export function readMermaid(lines: string[]): ReadPlan & { warnings: string[] } {
  const plan = new PlanBuilder();
  const subgraphs = new Map<string, string[]>();
  const open: string[][] = [];
  const warnings: string[] = [];
  const start = lines.findIndex((line) => MERMAID_HEADER.test(line));
  for (let index = start; index < lines.length && !lines[index]!.trim().startsWith('```'); index++) {
    const line = (index === start ? lines[index]!.replace(MERMAID_HEADER, '') : lines[index]!).trim();
    if (/^subgraph\s/.test(line)) {
      if (open.length === MAX_DEPTH)
        throw new InputError(`its subgraphs nest more than ${MAX_DEPTH} deep. Flatten them.`);
      open.push([]);
      subgraphs.set(line.slice('subgraph'.length).split(/[[;]/, 1)[0]!.trim(), open.at(-1)!);
    } else if (/^end\b/.test(line) && NO_NODES.test(line)) open.pop();
    if (NO_NODES.test(line)) continue;
    const seen = { nodes: [], hasPlainLink: false };
    if (line.length > LONGEST_LINE || !readLine(line, plan, seen)) {
      throw new InputError(`line ${index + 1} is no Mermaid node or arrow. Write it as: a[Label] --> b.`);
    }
    for (const members of open) members.push(...seen.nodes);
    if (seen.hasPlainLink) warnings.push(`line ${index + 1}: a link without an arrowhead orders nothing.`);
  }
  return { ...withOwnIds(withoutSubgraphs(plan.build(), subgraphs)), warnings };
}

/** An arrow at a subgraph stands for one at each of its members. */
function withoutSubgraphs(drawn: ReadPlan, subgraphs: ReadonlyMap<string, string[]>): ReadPlan {
  if (subgraphs.size === 0) return drawn;
  const members = new Map(
    [...subgraphs].map(([name, nodes]) => [name, [...new Set(nodes)].filter((node) => !subgraphs.has(node))]),
  );
  const nodesOf = (name: string): string[] => (members.get(name)?.length ? members.get(name)! : [name]);
  const plan = new PlanBuilder();
  for (const [at, node] of drawn.nodes.entries()) if (!members.get(node)?.length) plan.node(node, drawn.texts?.[at]);
  for (const [from, to] of drawn.edges) plan.link(nodesOf(from), nodesOf(to));
  return plan.build();
}

/** `pawl graph` numbers its nodes and puts each id in the label, as an id may be any text. */
function withOwnIds(drawn: ReadPlan): ReadPlan {
  const { nodes, edges, texts = [] } = drawn;
  const isNumbered = nodes.every((node, at) => /^unit_\d+$/.test(node) && texts[at]);
  if (!isNumbered || new Set(texts).size < nodes.length) return drawn;
  const ids = new Map(nodes.map((node, at) => [node, texts[at]!]));
  return { nodes: texts, texts, edges: edges.map(([from, to]) => [ids.get(from)!, ids.get(to)!]) };
}

function readLine(rest: string, plan: PlanBuilder, seen: { nodes: string[]; hasPlainLink: boolean }): boolean {
  const take = (pattern: RegExp): RegExpExecArray | null => {
    const found = pattern.exec(rest);
    if (found) rest = rest.slice(found[0].length).trimStart();
    return found;
  };
  let from: string[] = [];
  while (rest !== '') {
    const nodes: string[] = [];
    do {
      const id = take(ID)?.[0];
      if (id === undefined) return false;
      const label = take(LABEL)!.slice(1).find(Boolean) ?? '';
      plan.node(
        id,
        label.trim().replace(/#(\d{1,6});/g, (_, code: string) => String.fromCodePoint(Number(code))),
      );
      nodes.push(id);
      seen.nodes.push(id);
    } while (take(/^&/));
    plan.link(from, nodes);
    if (take(/^(;+|%%.*|$)/)) from = [];
    else {
      take(INNER_LABEL);
      const arrow = take(ARROW);
      if (!arrow || rest === '') return false;
      seen.hasPlainLink ||= !arrow[1] && !arrow[0].startsWith('~');
      from = arrow[1] ? nodes : [];
    }
  }
  return true;
}
