import { createContext, useContext } from 'react';
import { runNamed } from '../data/keys.js';
import type { Activity, IndexedRun } from '../data/reporter.js';
import { isLive } from './source.js';
import type { Tone } from './ui/marks.js';

export const RunsContext = createContext<readonly IndexedRun[]>([]);

/** `undefined` if this report does not hold it. */
export function useRun(name: string): IndexedRun | undefined {
  return runNamed(useContext(RunsContext), name);
}

/** `undefined` also if several runs are in folders of that name, as the cells of two experiments may be. */
export function useRunInFolder(folder: string): IndexedRun | undefined {
  const runs = useContext(RunsContext).filter(({ aliases }) => aliases.includes(folder));
  return runs.length === 1 ? runs[0] : undefined;
}

/** How to speak of work that has not ended. */
export const UNFINISHED: Record<Activity, { word: string; sign: string; tone: Tone; state: string; advice: string }> = {
  running: {
    word: 'running',
    sign: '▶',
    tone: 'info',
    state: isLive ? 'is running' : 'was running when this report was written',
    advice: isLive ? 'This page follows it.' : '“pawl view” follows it.',
  },
  stopped: {
    word: 'interrupted',
    sign: '‖',
    tone: 'warn',
    state: 'was interrupted',
    advice: '“pawl resume” continues it.',
  },
  fleet: {
    word: 'unfinished',
    sign: '…',
    tone: 'info',
    state: 'was left to a fleet',
    advice: '“pawl status” tells whether it still runs.',
  },
};

export function useUnfinished(run: string): (typeof UNFINISHED)[Activity] {
  return UNFINISHED[useRun(run)?.activity ?? 'stopped'];
}
