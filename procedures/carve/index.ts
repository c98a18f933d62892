import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Procedure } from '../../activities/procedure.js';
import { counted } from '../../traces/figures.js';
import { CARVING_FILE, type CarvingReport } from './carving.js';
import { carve as header, carveEvents } from './events.js';
import type { CarveOptions } from './plan.js';

/** Makes a task from a tested library. Its result names the task's folder. */
export const carve: Procedure<CarveOptions, { task: string; finished: boolean }> = {
  name: 'carve',
  header: { carve: header },
  events: carveEvents,
  plan: async (options) => (await import('./plan.js')).planCarving(options),
  open: async (context, signal) => (await import('./steps.js')).openCarving(context, signal),
  progress(event, record) {
    if (event.type === 'carve-surveyed')
      return `${counted(event.tests, 'passing test')}. Running them without each of ${counted(event.functions, 'function')}.`;
    if (event.type !== 'carve-probed') return null;
    const done = `${record.notesOf('carve-probed').length}/${record.notesOf('carve-surveyed')[0]?.functions}`;
    return `${done}  ${event.name}: ${event.tests === null ? 'stays' : `needed by ${counted(event.tests, 'test')}`}`;
  },
  result: ({ header, standing }) => ({ task: header.carve!.out, finished: standing.stop === 'finished' }),
};

export function readCarvingReport(task: string): CarvingReport {
  return JSON.parse(readFileSync(join(task, CARVING_FILE), 'utf8')) as CarvingReport;
}

export { CARVING_FILE };
