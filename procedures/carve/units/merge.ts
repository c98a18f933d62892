import { posix } from 'node:path';
import { Graph as Digraph } from '@dagrejs/graphlib';
import { sumBy } from '../../../dags/collections.js';
import { linesOf } from '../../task-making/lines.js';
import type { Piece } from '../cutting/cut.js';
import { needsOfGroups, type Group, type TestNeeds } from './form.js';

/** Unless a number of units is asked for, a group of fewer lines joins another in its file, up to the second size. */
const SMALL_LINES = 6;
const LARGE_LINES = 60;

interface Sized extends Group {
  lines: number;
  /** Its largest piece, which says where it belongs. */
  main: Piece;
}

/** Joins small groups to related ones, without making a cycle, until there are `wanted` or none is too small. */
export function mergeGroups(
  groups: readonly Group[],
  needs: TestNeeds,
  pieceOf: (id: string) => Piece,
  wanted: number | null,
): Group[] {
  const sized = ({ pieces, tests }: Group): Sized => ({
    pieces,
    tests,
    lines: sumBy(pieces, (id) => sizeOf(pieceOf(id))),
    main: pieces.map(pieceOf).reduce((largest, next) => (sizeOf(next) > sizeOf(largest) ? next : largest)),
  });
  // An edge leads from a prerequisite to the group that needs it.
  const graph = new Digraph<unknown, Sized>();
  groups.forEach((group, at) => graph.setNode(`${at}`, sized(group)));
  needsOfGroups(groups, needs).forEach((own, at) => own.forEach((need) => graph.setEdge(`${need}`, `${at}`)));

  const settled = new Set<string>();
  while (graph.nodeCount() > (wanted ?? 1)) {
    const [node] = graph
      .nodes()
      .filter((node) => !settled.has(node) && (wanted !== null || graph.node(node).lines < SMALL_LINES))
      .sort((a, b) => graph.node(a).lines - graph.node(b).lines);
    if (node === undefined) break;
    const partner = partnerOf(graph, node, wanted !== null);
    if (partner === undefined) {
      settled.add(node);
      continue;
    }
    const [own, other] = [graph.node(node), graph.node(partner)];
    graph.setNode(partner, sized({ pieces: [...other.pieces, ...own.pieces], tests: [...other.tests, ...own.tests] }));
    for (const need of before(graph, node)) if (need !== partner) graph.setEdge(need, partner);
    for (const user of after(graph, node)) if (user !== partner) graph.setEdge(partner, user);
    graph.removeNode(node);
  }
  return graph.nodes().map((node) => graph.node(node));
}

export function sizeOf({ code }: Piece): number {
  return linesOf(code).filter((line) => /[\p{L}\p{N}]/u.test(line)).length;
}

type Groups = Digraph<unknown, Sized>;
const before = (graph: Groups, node: string): string[] => graph.predecessors(node) || [];
const after = (graph: Groups, node: string): string[] => graph.successors(node) || [];

function partnerOf(graph: Groups, node: string, mustMerge: boolean): string | undefined {
  const own = graph.node(node);
  // With a third group between two, joining them would make a cycle.
  const distant = new Set([...twoOrMoreSteps(graph, node, before), ...twoOrMoreSteps(graph, node, after)]);
  const fits = ({ main, lines }: Sized): boolean => main.path === own.main.path && lines + own.lines <= LARGE_LINES;
  const usualLines = sumBy(graph.nodes(), (other) => graph.node(other).lines) / graph.nodeCount();
  const costs = graph
    .nodes()
    .filter((other) => other !== node && !distant.has(other) && (mustMerge || fits(graph.node(other))))
    .map((other) => {
      const { main, lines } = graph.node(other);
      const cost = distance(own.main, main) + addedWaiting(graph, node, other) + lines / usualLines;
      return { other, cost };
    });
  return costs.sort((a, b) => a.cost - b.cost)[0]?.other;
}

/** From 0 for neighbours in one class, to 8 for pieces in different folders. */
function distance(a: Piece, b: Piece): number {
  if (a.path !== b.path) return posix.dirname(a.path) === posix.dirname(b.path) ? 6 : 8;
  const [one, other] = [a, b].map(({ name }) => name.replace(/[^.]*$/, ''));
  return (one === other ? 0 : 2) + Math.min(2, Math.abs(a.position - b.position) / 2000);
}

/** From 0 to 1: the share of the two groups' prerequisites that only one of them has. */
function addedWaiting(graph: Groups, a: string, b: string): number {
  const [one, other] = [before(graph, a), before(graph, b)];
  const all = new Set([...one, ...other].filter((need) => need !== a && need !== b));
  return [...all].filter((need) => !one.includes(need) || !other.includes(need)).length / Math.max(1, all.size);
}

function twoOrMoreSteps(graph: Groups, node: string, step: typeof before): Set<string> {
  const found = new Set(step(graph, node).flatMap((next) => step(graph, next)));
  for (const next of found) for (const further of step(graph, next)) found.add(further);
  return found;
}
