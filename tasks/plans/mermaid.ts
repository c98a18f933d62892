import { InputError } from '../../dags/input-error.js';
import { PlanBuilder, type ReadPlan } from './builder.js';

export const MERMAID_HEADER = /^\s*(?:flowchart|graph)(?:[ \t]+(?:TB|TD|BT|LR|RL))?\s*(?:;|$)/i;
const LONGEST_LINE = 10_000;
const NO_NODES =
  /^(%%|subgraph\s|end[;\s]*(%%|$)|direction\s|classDef\s|class\s|style\s|linkStyle\s|click\s|acc(Title|Descr))/;
const ID = /^[\p{L}\p{N}_]+(?:[-.][\p{L}\p{N}_]+)*/u;
const LABEL = /^(?:[[({>]+"([^"]*)"[\])}]+|\[+([^\]]*)\]+|\(+([^)]*)\)+|\{+([^}]*)\}+|>([^\]]*)\])?(?::::[\w-]+)?/;
/** The start of an arrow that has its label in the middle, with or without spaces round it. */
const INNER_LABEL = /^(?:(?:--|==)(?![-=>]|[ox][\s|])[^>]{1,200}?(?=--[->ox]|==[=>ox])|-\.(?![-.])[^>]{1,200}?(?=\.-))/;
/** Solid, thick or dotted, and maybe with a label after it. */
const ARROW = /^[-=.~]{1,20}([>ox](?!\w{2})|>)?\s*(?:\|[^|]*\|)?/;

/** A flowchart, alone or in a Markdown fence. A line without an arrowhead orders nothing. */
export function readMermaid(lines: string[]): ReadPlan {
  const plan = new PlanBuilder();
  const start = lines.findIndex((line) => MERMAID_HEADER.test(line));
  for (let index = start; index < lines.length && !lines[index]!.trim().startsWith('```'); index++) {
    const line = (index === start ? lines[index]!.replace(MERMAID_HEADER, '') : lines[index]!).trim();
    if (!NO_NODES.test(line) && (line.length > LONGEST_LINE || !readLine(line, plan))) {
      throw new InputError(`line ${index + 1} is no Mermaid node or arrow. Write it as: a[Label] --> b.`);
    }
  }
  return plan.build();
}

function readLine(rest: string, plan: PlanBuilder): boolean {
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
      plan.node(id, label.replace(/#(\d{1,5});/g, (_, code: string) => String.fromCodePoint(Number(code))).trim());
      nodes.push(id);
    } while (take(/^&/));
    plan.link(from, nodes);
    if (take(/^(;+|%%.*|$)/)) from = [];
    else {
      take(INNER_LABEL);
      const arrow = take(ARROW);
      if (!arrow || rest === '') return false;
      from = arrow[1] ? nodes : [];
    }
  }
  return true;
}
