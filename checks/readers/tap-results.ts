import type { Verdict } from '../../dags/verdicts.js';
import type { Findings } from './findings.js';
import { isScriptPath, joinNames, under } from './names.js';
import { checkAgainstPlan } from './tap-plan.js';
import type { Block, TapPoint } from './tap-syntax.js';
import { steadyName } from './tape-names.js';

interface Leaf {
  name: string;
  verdict: Verdict;
  doubtful: boolean;
}

function isFile({ name, dashed, details }: TapPoint): boolean {
  return dashed && (isScriptPath(name) || details.exitCode !== undefined);
}

/** node:test says why a parent failed. With other runners, a failed leaf has to be the explanation. */
function failedByItself({ verdict, details }: TapPoint, leaves: Leaf[]): boolean {
  if (verdict !== 'failed') return false;
  const hasOwnReason = details.failureType !== undefined && details.failureType !== 'subtestsFailed';
  return hasOwnReason || !leaves.some((leaf) => leaf.verdict === 'failed');
}

function leavesOf(block: Block, parent: string, findings: Findings): Leaf[] {
  const { points, doubtful, fault } = checkAgainstPlan(block);
  if (fault !== null) findings.gap(under(parent), fault);

  return points.flatMap((point) => {
    const name = joinNames(parent, block.introduces ? '' : point.heading, steadyName(point));
    if (point.subtests || point.details.type === 'suite') {
      const leaves = point.subtests ? leavesOf(point.subtests, name, findings) : [];
      if (failedByItself(point, leaves)) findings.gap(under(name), `${name} failed outside its tests`);
      return doubtful ? leaves.map((leaf) => ({ ...leaf, doubtful })) : leaves;
    }
    if (parent === '' && isFile(point)) {
      // Vitest starts a test's name with its file, and node:test does not.
      if (point.verdict === 'failed') findings.gap(block.introduces ? '' : under(name), `${name} failed to run`);
      return [];
    }
    return [{ name, verdict: point.verdict, doubtful }];
  });
}

/** Records the leaves of these streams. A pass that may be forged never takes the name of a test that did not pass. */
export function recordStreams(streams: Block[], findings: Findings): void {
  const leaves = streams.flatMap((stream) => leavesOf(stream, '', findings));
  const notPassed = new Set(leaves.filter(({ verdict }) => verdict !== 'passed').map(({ name }) => name));
  for (const { name, verdict, doubtful } of leaves) {
    if (!(doubtful && verdict === 'passed' && notPassed.has(name))) findings.test(name, verdict);
  }
}
