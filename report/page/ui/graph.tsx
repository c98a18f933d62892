import { useEffect, useId, useLayoutEffect, useMemo, useRef, useState } from 'react';
import type { KeyboardEvent, ReactElement } from 'react';
import { nodeTowards } from './graph-keys.js';
import { layOut, type Shape } from './graph-layout.js';
import { EdgeLayer, NodeBox, widthOf, type GraphEdge, type GraphNode } from './graph-parts.js';
import { relativesOf } from './graph-relatives.js';
import { layOutInRows } from './graph-rows.js';
import './graph.css';

export type { GraphEdge, GraphNode };

const MOST_HEIGHT = 480;
const MANY_EDGES = 150;
const SCALE = { readable: 0.7, most: 1.25, step: 1.4, inRows: 0.88 };
/** Up to this many nodes, a graph that does not fit from left to right is drawn whole, from top to bottom. */
const MOST_IN_ROWS = 150;

interface Props {
  nodes: readonly GraphNode[];
  edges: readonly GraphEdge[];
  label: string;
  selected?: string;
  onSelect?: (id: string) => void;
}

/** One stop for the Tab key: the arrow keys move among the nodes, and Enter or Space selects one. */
export function GraphDrawing({ nodes, edges, label, selected, onSelect }: Props): ReactElement {
  const ids = nodes.map(({ id }) => id);
  const idsKey = JSON.stringify(ids);
  const positions = useMemo(() => new Map(ids.map((id, position) => [id, position])), [idsKey]);
  const drawn = useMemo(
    () => edges.filter(({ from, to }) => positions.has(from) && positions.has(to)),
    [edges, positions],
  );
  // As text, so that new colours on the same shape cost no new layout.
  const shape = JSON.stringify({
    widths: nodes.map(({ label }) => widthOf(label)),
    edges: drawn.map(({ from, to }) => [positions.get(from), positions.get(to)]),
  });
  const across = useMemo(() => layOut(JSON.parse(shape) as Shape), [shape]);

  const frame = useRef<HTMLDivElement>(null);
  const prefix = useId().replace(/\W/g, '');
  const [room, setRoom] = useState(0);
  const [zoom, setZoom] = useState<number>();
  const [focused, setFocused] = useState<string>();
  useLayoutEffect(() => {
    const measure = (): void => setRoom(frame.current?.offsetWidth ?? 0);
    const observer = new ResizeObserver(measure);
    observer.observe(frame.current!);
    measure();
    return () => observer.disconnect();
  }, []);
  const whole = Math.min(SCALE.most, (room - 2) / across.width, MOST_HEIGHT / across.height);
  const isInRows = room > 0 && whole < SCALE.readable && nodes.length <= MOST_IN_ROWS;
  const { width, height, boxes, paths } = useMemo(
    () => (isInRows ? layOutInRows(JSON.parse(shape) as Shape, (room - 2) / SCALE.inRows) : across),
    [isInRows, shape, room, across],
  );
  const scale = isInRows ? SCALE.inRows : (zoom ?? Math.max(SCALE.readable, whole));

  const chosen = selected === undefined ? undefined : positions.get(selected);
  const relatives = useMemo(
    () => (selected !== undefined && positions.has(selected) ? relativesOf(selected, drawn) : undefined),
    [selected, positions, drawn],
  );
  // With nothing selected, a large graph keeps its trouble in view, or else its frontier.
  const notable = ['bad', 'info'].map((wanted) => nodes.findIndex(({ tone }) => tone === wanted)).find((at) => at >= 0);
  const inView = chosen ?? notable ?? 0;
  useEffect(() => {
    const box = boxes[inView];
    const view = frame.current!;
    if (!box) return;
    const [x, y] = [box.x * scale, box.y * scale];
    if (x < view.scrollLeft || x > view.scrollLeft + view.clientWidth) view.scrollLeft = x - view.clientWidth / 2;
    if (y < view.scrollTop || y > view.scrollTop + view.clientHeight) view.scrollTop = y - view.clientHeight / 2;
  }, [inView, boxes, scale]);

  const nodeAt = (target: EventTarget): number =>
    Number((target as Element).closest<SVGElement>('[data-node]')?.dataset.node ?? -1);
  const select = (node: number): void => void (node >= 0 && onSelect?.(ids[node]!));
  const onKeyDown = (event: KeyboardEvent): void => {
    const node = nodeAt(event.target);
    if (node < 0 || event.altKey || event.metaKey) return;
    const next = nodeTowards(event.key, node, boxes);
    if (next !== undefined) frame.current!.querySelector<SVGElement>(`[data-node="${next}"]`)!.focus();
    else if (event.key === 'Enter' || event.key === ' ') select(node);
    else return;
    event.preventDefault();
  };
  const stop = (focused === undefined ? undefined : positions.get(focused)) ?? chosen ?? 0;

  return (
    <div className={drawn.length > MANY_EDGES ? 'graph dense' : 'graph'}>
      <div className="graph-frame" ref={frame} style={{ maxHeight: isInRows ? undefined : MOST_HEIGHT + 20 }}>
        <svg
          role="group"
          aria-label={label}
          width={width * scale}
          height={height * scale}
          viewBox={`0 0 ${width} ${height}`}
          onClick={({ target }) => select(nodeAt(target))}
          onKeyDown={onKeyDown}
        >
          <EdgeLayer edges={drawn} paths={paths} selected={selected} prefix={prefix} />
          <g onFocus={({ target }) => setFocused(ids[nodeAt(target)])}>
            {nodes.map((node, at) => (
              <NodeBox
                key={at}
                {...node}
                position={at}
                box={boxes[at]!}
                isSelected={at === chosen}
                isStop={at === stop}
                isFaded={relatives?.has(node.id) === false}
              />
            ))}
          </g>
        </svg>
      </div>
      {room > 0 && whole < SCALE.readable && !isInRows && (
        <div className="graph-zoom small">
          <button aria-label="Zoom out" onClick={() => setZoom(Math.max(whole, scale / SCALE.step))}>
            −
          </button>
          <button aria-label="Zoom in" onClick={() => setZoom(Math.min(SCALE.most, scale * SCALE.step))}>
            +
          </button>
          <button onClick={() => setZoom(scale === whole ? undefined : whole)}>
            {scale === whole ? 'Readable size' : 'Show all'}
          </button>
        </div>
      )}
    </div>
  );
}
