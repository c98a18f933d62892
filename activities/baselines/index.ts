import type { EventOf } from '../../traces/events.js';
import type { TrialContext } from '../trial/context.js';
import { runControl } from './control.js';
import { testSealedAtStart } from './sealed-at-start.js';
import type { InTester } from './run-units.js';

/** Tests the two workspaces that an agent's score is read against: the one that it was given, and gold. */
export async function testBaselines(
  context: TrialContext,
  inTester: InTester,
): Promise<Pick<EventOf<'end-state'>, 'sealedAtStart' | 'failedOnGold'>> {
  return {
    sealedAtStart: await testSealedAtStart(context, inTester),
    failedOnGold: await runControl(context, inTester),
  };
}
