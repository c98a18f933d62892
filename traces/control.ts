import { z } from 'zod';
import { names } from './event-fields.js';
import { GIVE_TESTER_NETWORK, showsNoNetwork } from './no-network.js';

/** A unit that the agent failed, and that the task's gold fails too in the same environment. */
export const goldFailure = z.object({
  unit: z.string(),
  tests: names,
  fault: z.string().nullable(),
  /** The end of its log. */
  output: z.string(),
  /** From the run folder. */
  log: z.string(),
});

export type GoldFailure = z.infer<typeof goldFailure>;

/** Why a trial has no score; `null` if gold passes every unit that the agent failed. */
export function controlError(failures: readonly GoldFailure[] = []): string | null {
  const [first] = failures;
  if (!first) return null;
  const why = first.tests.length > 0 ? `${first.tests.join(', ')} did not pass` : (first.fault ?? 'no test ran');
  return [
    `gold fails ${failures.map(({ unit }) => unit).join(', ')} here too, so the agent is not to blame: ${why}.`,
    `Mend the task or its environment, and score the same work again with \`pawl regrade\`. Gold's log is ${first.log}`,
    ...(showsNoNetwork(first.output) ? [GIVE_TESTER_NETWORK] : []),
    first.output,
  ].join('\n');
}
