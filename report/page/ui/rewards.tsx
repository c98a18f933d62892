import type { ReactElement } from 'react';
import { Figure } from './marks.js';

/** One figure for each of a Harbor task's rewards. */
export function Rewards({ rewards = {}, note }: { rewards?: Record<string, number>; note?: string }): ReactElement {
  return (
    <>
      {Object.entries(rewards).map(([key, value]) => (
        <Figure
          key={key}
          label={key === 'reward' ? 'Reward' : `Reward: ${key}`}
          value={Number(value.toFixed(3))}
          note={note}
        />
      ))}
    </>
  );
}
