import { useEffect, useState, type ReactElement } from 'react';
import type { Excerpt } from '../../data/context.js';
import { useIsConnected } from '../source.js';
import { loadWhole } from '../whole-texts.js';

interface Props {
  run: string;
  excerpts: Excerpt[];
  children: string;
}

/** Loads cut texts whole. After a failure it can be pressed again. */
export function LoadButton({ run, excerpts, children }: Props): ReactElement {
  const [fault, setFault] = useState<string>();
  const isConnected = useIsConnected();
  useEffect(() => void (isConnected && setFault(undefined)), [isConnected]);
  const load = async (): Promise<void> => {
    setFault(undefined);
    try {
      for (const excerpt of excerpts) await loadWhole(run, excerpt);
    } catch (error) {
      setFault(error instanceof TypeError ? 'pawl view does not answer.' : (error as Error).message);
    }
  };
  return (
    <>
      <button onClick={() => void load()}>{children}</button> {fault && <span role="alert">{fault}</span>}
    </>
  );
}
