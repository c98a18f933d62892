import type { Finish } from '../../engine/run/finish-run.js';
import { EXIT } from '../exit.js';
import { note } from '../terminal/print.js';

/** What the user is to do next; `null` if nothing. */
export function closingNote(
  { result, halt, open, interrupted }: Finish,
  resume: string,
  detach = false,
): string | null {
  if (detach && open) return `The fleet goes on. Watch it with \`pawl status\`, and get its result with: ${resume}`;
  if (interrupted) return `Interrupted. Carry on with: ${resume}`;
  if (halt === 'run-cost') return `Paused at --max-run-cost. Carry on with: ${resume} --max-run-cost MORE`;
  if (halt === 'disk-full')
    return `The disk is full, so the run is paused. Make room, and carry on with: ${resume}\nIf no amount of room is enough, the code under test is at fault: resume with PAWL_SCORE_FULL_DISK=1.`;
  if (halt === 'max-wait')
    return `The provider was not back within --max-wait, so the run is paused. Once it is, carry on with: ${resume}`;
  // A trial whose control failed is an error too, but another try would not mend it.
  const canRetry = result.trials.some(({ stop }) => stop === 'error');
  return canRetry ? `Once the cause is mended, try the errors again with: ${resume}` : null;
}

export function exitCodeOf(
  { result: { summary, trials }, halt, open, interrupted }: Finish,
  failUnder: number | null,
  detach = false,
): number {
  if (detach && open) return EXIT.ok;
  if (interrupted) return EXIT.interrupted;
  if (halt === 'run-cost' && summary.errors === 0) return EXIT.gateFailed;
  if (summary.errors > 0 || open) return EXIT.infrastructure;
  if (trials.some(({ implementation, outcome }) => implementation && outcome !== 'resolved')) return EXIT.gateFailed;
  if (failUnder === null || (summary.resolveRate ?? 0) >= failUnder) return EXIT.ok;
  note(`The resolve rate, ${summary.resolveRate}, is below --fail-under ${failUnder}.`);
  return EXIT.gateFailed;
}
