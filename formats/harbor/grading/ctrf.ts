import { z } from 'zod';
import type { Verdict } from '../../../dags/verdicts.js';
import { tryJson } from '../../../tasks/json.js';

const report = z.object({
  results: z.object({ tests: z.array(z.object({ name: z.string(), status: z.string() })) }),
});
const WORST_FIRST: Verdict[] = ['failed', 'passed', 'skipped'];

/** The tests of a report in the Common Test Report Format; none if it is not one. */
export function readCtrf(text: string): Map<string, Verdict> {
  const tests = new Map<string, Verdict>();
  for (const { name, status } of report.safeParse(tryJson(text.trim())).data?.results.tests ?? []) {
    // The cases of a parametrised test may share its name.
    const verdicts = [verdictOf(status), tests.get(name)];
    tests.set(
      name,
      WORST_FIRST.find((verdict) => verdicts.includes(verdict))!,
    );
  }
  return tests;
}

function verdictOf(status: string): Verdict {
  if (status === 'passed') return 'passed';
  return status === 'skipped' || status === 'pending' ? 'skipped' : 'failed';
}
