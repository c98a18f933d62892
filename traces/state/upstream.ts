import type { UpstreamChange } from '../events.js';

/** What the LoopsBench harness makes of one run of a task's suite. It gives no verdict, `null`, after a time-out. */
export interface UpstreamVerdict {
  resolved: boolean | null;
  reason: string;
}

export interface UpstreamState extends UpstreamVerdict {
  tests: Map<string, string>;
}

/** Gives `undefined` where nothing has changed, as at most checkpoints. */
export function upstreamChange(
  before: UpstreamState | null,
  { resolved, reason, tests: statuses }: UpstreamVerdict & { tests: Record<string, string> },
): UpstreamChange | undefined {
  const tests: UpstreamChange['tests'] = Object.entries(statuses).filter(
    ([test, status]) => before?.tests.get(test) !== status,
  );
  for (const test of before?.tests.keys() ?? []) if (!Object.hasOwn(statuses, test)) tests.push([test, null]);
  const same = tests.length === 0 && before?.resolved === resolved && before.reason === reason;
  return same ? undefined : { resolved, reason, tests };
}

/** It changes `before` in place, since copying a large suite at every checkpoint would be slow. */
export function applyUpstreamChange(before: UpstreamState | null, change: UpstreamChange): UpstreamState {
  const tests = before?.tests ?? new Map<string, string>();
  for (const [test, status] of change.tests) {
    if (status === null) tests.delete(test);
    else tests.set(test, status);
  }
  return { resolved: change.resolved, reason: change.reason, tests };
}
