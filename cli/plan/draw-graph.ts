import type { Shape } from '../../engine/plan/graph-shape.js';
import { counted, listed } from '../../engine/text.js';
import { table } from '../terminal/text.js';

const MOST_LAYERS = 40;

export const DRAWINGS = {
  text: ({ nodes, edges, layers, criticalPath, width }: Shape): string[] => [
    `${counted(nodes.length, 'unit')}, ${counted(edges.length, 'edge')}, ${counted(layers.length, 'layer')}, width ${width}`,
    '',
    ...table(
      layers.slice(0, MOST_LAYERS).map((layer, index) => [String(index), listed(layer, 12)]),
      '  ',
    ),
    ...(layers.length > MOST_LAYERS ? [`  and ${layers.length - MOST_LAYERS} more, with --json`] : []),
    '',
    `Critical path: ${listed(criticalPath, MOST_LAYERS).replaceAll(', ', ' → ')}`,
  ],

  /** An id may be any text, so it is only ever a label, with everything but letters and digits as an entity. */
  mermaid({ nodes, edges }: Shape): string[] {
    const names = new Map(nodes.map((node, position) => [node, `unit_${position}`]));
    const escaped = (text: string): string => text.replace(/[^\p{L}\p{N} _.-]/gu, (sign) => `#${sign.codePointAt(0)};`);
    return [
      'flowchart TD',
      ...nodes.map((node) => `  ${names.get(node)}["${escaped(node)}"]`),
      ...edges.map(({ from, to }) => `  ${names.get(from)} --> ${names.get(to)}`),
    ];
  },

  dot({ nodes, edges }: Shape): string[] {
    const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replace(/\p{Cc}/gu, ' ')}"`;
    const lines = [...nodes.map(quoted), ...edges.map(({ from, to }) => `${quoted(from)} -> ${quoted(to)}`)];
    return ['digraph {', ...lines.map((line) => `  ${line};`), '}'];
  },
};
