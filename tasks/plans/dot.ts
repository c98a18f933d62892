import { InputError } from '../../dags/input-error.js';
import { PlanBuilder, type ReadPlan } from './builder.js';

export const DOT_HEADER = /^[ \t]*(?:strict\s+)?digraph\b[^{]{0,200}\{/im;
const TOKEN = /\/\/.*|^[ \t]*#.*|\/\*[^]*?(?:\*\/|$(?![^]))|"(?:[^"\\]|\\[^])*"?|->|[\p{L}\p{N}_.]+|\S/gmu;
const MAX_DEPTH = 100;

/** A Graphviz digraph: its nodes, their labels, and its arrows, between subgraphs too. */
export function readDot(text: string): ReadPlan {
  const header = DOT_HEADER.exec(text)!;
  const tokens = (text.slice(header.index + header[0].length).match(TOKEN) ?? []).filter(
    (token) => !/^\s*(\/\/|\/\*|#)/.test(token),
  );
  const plan = new PlanBuilder();
  let at = 0;
  const next = (): string => {
    if (at === tokens.length)
      throw new InputError('the DOT graph ends too soon. Close its quotes, brackets and braces.');
    return tokens[at++]!;
  };
  const skips = (token: string): boolean => tokens[at] === token && Boolean(++at);
  const word = (token: string): string =>
    token.startsWith('"') ? token.slice(1, -1).replace(/\\(["\\])/g, '$1') : token;

  const label = (): string => {
    let found = '';
    while (skips('['))
      for (let token = next(); token !== ']'; token = next()) if (token === 'label' && skips('=')) found = word(next());
    return found;
  };
  const operand = (depth: number): string[] => {
    const token = next();
    if (/^subgraph$/i.test(token)) while (next() !== '{');
    if (token === '{' || /^subgraph$/i.test(token)) return block(depth + 1);
    if (!/^["\p{L}\p{N}_.]/u.test(token))
      throw new InputError(`${JSON.stringify(token)} is no DOT node. Put a name such as a-b in quotes.`);
    while (skips(':')) next();
    plan.node(word(token));
    return [word(token)];
  };
  const block = (depth: number): string[] => {
    if (depth > MAX_DEPTH) throw new InputError(`its subgraphs nest more than ${MAX_DEPTH} deep. Flatten them.`);
    const members: string[][] = [];
    while (!skips('}')) {
      if (skips(';') || skips(',')) continue;
      if (tokens[at + 1] === '=') at = Math.min(tokens.length, at + 3);
      else if (/^(node|edge|graph)$/i.test(tokens[at] ?? '') && next()) label();
      else {
        const chain = [operand(depth)];
        while (skips('->')) plan.link(chain.at(-1)!, chain[chain.push(operand(depth)) - 1]!);
        const text = label();
        if (chain.length === 1) for (const node of chain[0]!) plan.node(node, text);
        members.push(...chain);
      }
    }
    return members.flat();
  };
  block(0);
  return plan.build();
}
