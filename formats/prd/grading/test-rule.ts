import { Readable } from 'node:stream';
import { readOutput } from '../../../checks/readers/index.js';
import type { Files } from './files.js';
import { undecided, type Ruling } from './judgment.js';
import { endingOf, succeeded, type Run } from './runs.js';

const NOT_ALL_RAN = /\b[1-9]\d* skipped\b|\bskipped=[1-9]|\bRan 0 tests\b|\bno tests ran\b|^(#|ℹ) tests 0$/m;
const COMPLAINT = /\bFAIL(ED)?\b|\b[Tt]ests? failed(?!: 0)|^Traceback \(|[❌✗]/m;
const HIDES_FAILURE = /(\|\s*(tee|cat|head|tail)\b[^|&;]*|\|\|\s*true)$/;

/** A unit test is settled by its exit code, unless its output belies a zero. */
export async function ruleOnTests(runs: readonly Run[], files: Files): Promise<Ruling> {
  const failed = runs.find((run) => !succeeded(run));
  if (failed) return { score: 0, explanation: `\`${failed.command}\` ${endingOf(failed)}.` };
  for (const run of runs) {
    const doubt = await doubtAbout(run, files);
    if (doubt) return undecided(`\`${run.command}\` exited with code 0, but ${doubt}.`);
  }
  return { score: 2, explanation: `${runs.length > 1 ? 'Every' : 'The'} test command exited with code 0.` };
}

async function doubtAbout({ command, output }: Run, files: Files): Promise<string | null> {
  const reading = await readOutput('auto', Readable.from([Buffer.from(output)]), []);
  const verdicts = [...(reading?.tests.values() ?? [])];
  const isUnittestPass = /^Ran \d+ tests? in .*\n+OK$/m.test(output);
  if (reading ? verdicts.includes('failed') : !isUnittestPass && COMPLAINT.test(output))
    return 'its output reports a failure';
  if (verdicts.includes('skipped') || NOT_ALL_RAN.test(output)) return 'tests were skipped, or there were none';
  if (!reading && !isUnittestPass && HIDES_FAILURE.test(command)) return 'it would have done so after a failure too';
  if (reading && reading.gaps.length > 0) return 'the tests stopped early';
  return output.trim() === '' && onlyDefinesTests(command, files) ? 'the file only defines tests, and runs none' : null;
}

/** `python test_x.py` succeeds without running a test, if the file was written for pytest. */
function onlyDefinesTests(command: string, files: Files): boolean {
  const script = /\bpython[\d.]* (?:\.\/)?([\w./-]+\.py)/.exec(command)?.[1];
  const path = script && files.matching(script)[0];
  const source = (path && files.read(path)?.toString()) ?? '';
  return /^\s*def test/m.test(source) && !/__main__|^(test\w*|\w+\.main)\(/m.test(source);
}
