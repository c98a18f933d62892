import { memo, type ReactElement } from 'react';
import { NODE_HEIGHT, type Layout } from './graph-layout.js';
import type { Tone } from './marks.js';
import { shortened } from './shortened.js';

const MOST_LETTERS = 34;
const LETTER_WIDTH = 7.6;
const TONES = ['good', 'bad', 'warn', 'info', 'quiet'];

export interface GraphNode {
  id: string;
  label: string;
  tone: Tone;
  sign: string;
  title?: string;
  dashed?: boolean;
}

export interface GraphEdge {
  from: string;
  to: string;
  tone?: Tone;
  /** As SVG's `stroke-dasharray`. */
  dash?: string;
  title?: string;
}

export function widthOf(label: string): number {
  return Math.ceil(Math.min(label.length, MOST_LETTERS) * LETTER_WIDTH) + 38;
}

type NodeProps = GraphNode & {
  position: number;
  box: Layout['boxes'][number];
  isSelected: boolean;
  isStop: boolean;
  isFaded: boolean;
};

export const NodeBox = memo(function NodeBox(props: NodeProps): ReactElement {
  const { label, tone, sign, title, dashed, position, box, isSelected, isStop, isFaded } = props;
  return (
    <g
      className={`graph-node ${tone}${isFaded ? ' faded' : ''}`}
      transform={`translate(${box.x - box.width / 2} ${box.y - NODE_HEIGHT / 2})`}
      data-node={position}
      role="button"
      aria-label={title ?? `${sign} ${label}`}
      aria-pressed={isSelected}
      tabIndex={isStop ? 0 : -1}
    >
      <title>{title ?? label}</title>
      <rect width={box.width} height={NODE_HEIGHT} rx={7} strokeDasharray={dashed ? '4 3' : undefined} />
      <text className="graph-sign" x={15} y={NODE_HEIGHT / 2}>
        {sign}
      </text>
      <text x={27} y={NODE_HEIGHT / 2}>
        {shortened(label, MOST_LETTERS)}
      </text>
    </g>
  );
});

type EdgesProps = { edges: readonly GraphEdge[]; paths: string[]; selected: string | undefined; prefix: string };

export const EdgeLayer = memo(function EdgeLayer({ edges, paths, selected, prefix }: EdgesProps): ReactElement {
  return (
    <g>
      {TONES.map((tone) => (
        <marker
          key={tone}
          id={prefix + tone}
          className={`graph-arrow ${tone}`}
          markerUnits="userSpaceOnUse"
          markerWidth={8}
          markerHeight={8}
          refX={8}
          refY={4}
          orient="auto"
        >
          <path d="M0 0.5L8 4L0 7.5z" />
        </marker>
      ))}
      {edges.map(({ from, to, tone = 'quiet', dash, title }, edge) => (
        <path
          key={edge}
          className={`graph-edge ${tone}${from === selected || to === selected ? ' near' : ''}`}
          d={paths[edge]}
          strokeDasharray={dash}
          markerEnd={`url(#${prefix}${tone})`}
        >
          {title && <title>{title}</title>}
        </path>
      ))}
    </g>
  );
});
