import type { Reading } from './readers/index.js';

/** Reads the output of a test runner that Pawl does not know. */
export interface TestReader {
  name: string;
  /** Each test's verdict, by its name; `null` if the output is not in this reader's format. */
  read(output: string): Record<string, 'passed' | 'failed' | 'skipped'> | null;
}

const VERDICTS: readonly unknown[] = ['passed', 'failed', 'skipped'];

/** The first reader that knows the output decides. One that misbehaves throws, since that is not the agent's failure. */
export function readWithOwn(readers: readonly TestReader[], output: string): Reading | null {
  for (const reader of readers) {
    const read = reader.read(output);
    if (!read) continue;
    const tests = new Map(Object.entries(read));
    const odd = [...tests].find(([, verdict]) => !VERDICTS.includes(verdict));
    if (!odd && Object.prototype.toString.call(read) === '[object Object]') return { tests, gaps: [] };
    const said = odd ? `gave ${JSON.stringify(odd[1])} for ${JSON.stringify(odd[0])}` : 'gave no plain object';
    throw new Error(`the test reader ${reader.name} ${said}. Give each test's name one of: ${VERDICTS.join(', ')}`);
  }
  return null;
}
