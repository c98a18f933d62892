import * as Slider from '@radix-ui/react-slider';
import { useEffect, useEffectEvent, useRef, useState, type ReactElement } from 'react';
import { navigate } from '../route.js';
import { momentInWords, type MomentProps } from './standing.js';

const FRAME_MS = 400;
const MOST_FRAMES = 50;

type Props = MomentProps & { onDrag: (at: number | undefined) => void };

export function Player({ data, route, at, onDrag }: Props): ReactElement {
  const last = data.rounds.length - 1;
  const [isPlaying, setIsPlaying] = useState(false);
  const isDragging = useRef(false);
  // At the head the address names no checkpoint, so that the view follows a live run.
  const show = (checkpoint: number | null): void =>
    navigate({ ...route, checkpoint: checkpoint === data.head ? undefined : String(checkpoint) }, { replace: true });
  const advance = useEffectEvent(() => {
    const next = at + Math.ceil(last / MOST_FRAMES);
    show(next < last ? next : data.head);
    if (next >= last) setIsPlaying(false);
  });
  useEffect(() => {
    if (!isPlaying) return;
    const timer = setInterval(() => advance(), FRAME_MS);
    return () => clearInterval(timer);
  }, [isPlaying]);
  const toggle = (): void => {
    if (!isPlaying && (at === data.head || at === last)) show(0);
    setIsPlaying(!isPlaying);
  };
  const endDrag = (): void => {
    if (isDragging.current) show(at);
    isDragging.current = false;
    onDrag(undefined);
  };

  return (
    <div className="row trial-player">
      <button onClick={toggle} disabled={last === 0}>
        {isPlaying ? 'Pause' : 'Play'}
      </button>
      <Slider.Root
        className="trial-slider"
        max={Math.max(1, last)}
        disabled={last === 0}
        value={[at]}
        onPointerDown={() => (isDragging.current = true)}
        onLostPointerCapture={endDrag}
        onValueChange={([checkpoint]) => {
          setIsPlaying(false);
          (isDragging.current ? onDrag : show)(checkpoint!);
        }}
      >
        <Slider.Track className="trial-track">
          <Slider.Range className="trial-range" />
        </Slider.Track>
        <Slider.Thumb className="trial-thumb" aria-label="Checkpoint" aria-valuetext={momentInWords(data, at)} />
      </Slider.Root>
      <span className="trial-moment small">{momentInWords(data, at)}</span>
      <button disabled={route.checkpoint === undefined} onClick={() => show(data.head)}>
        Latest
      </button>
    </div>
  );
}
