import type { Verdict } from '../../dags/verdicts.js';
import { CargoReader } from './cargo.js';
import { Findings } from './findings.js';
import { GoReader } from './go.js';
import { eachLine } from './lines.js';
import { withReports } from './marks.js';
import { NodeSpecReader } from './node-spec.js';
import { PytestReader } from './pytest.js';
import { type Reading, type OutputReader, worse } from './reader.js';
import { TapReader } from './tap.js';

const READERS = {
  auto: [TapReader, PytestReader, GoReader, CargoReader, NodeSpecReader],
  tap: [TapReader],
  pytest: [PytestReader],
  go: [GoReader],
  cargo: [CargoReader],
} satisfies Record<string, (new (findings: Findings) => OutputReader)[]>;

function merge(readings: Reading[]): Reading {
  const tests = new Map<string, Verdict>();
  for (const reading of readings) {
    for (const [name, verdict] of reading.tests) tests.set(name, worse(tests.get(name), verdict));
  }
  return { tests, gaps: readings.flatMap(({ gaps }) => gaps) };
}

function failuresOf({ tests }: Reading): Reading {
  return { tests: new Map([...tests].filter(([, verdict]) => verdict === 'failed')), gaps: [] };
}

/**
 * Reads a command's output; `null` if it is in no known format. `auto` adds up every format that it finds and never
 * picks one, since the code under test could print the one that it picked.
 */
export async function readOutput(
  format: keyof typeof READERS,
  output: AsyncIterable<Buffer>,
  roots: string[],
  reportOf: (id: string) => string = () => '',
): Promise<Reading | null> {
  const readers = READERS[format].map((Reader) => {
    const findings = new Findings(roots);
    return { findings, reader: new Reader(findings) };
  });
  const visit = (line: string): void => {
    for (const { findings, reader } of readers) if (!findings.full) reader.line(line);
  };
  await eachLine(output, withReports(reportOf, visit));

  const found = readers
    .map(({ findings, reader }) => {
      const evidence = reader.end();
      // A reader that ran out of room may have missed a failure, so its gap must count.
      return { evidence: findings.full ? 'certain' : evidence, reading: findings.reading() };
    })
    .filter(({ evidence }) => evidence !== 'none');
  if (found.length === 0) return null;
  // Beside a runner that is certain, hints of another are most likely its tests' logs.
  const anyIsCertain = found.some(({ evidence }) => evidence === 'certain');
  return merge(
    found.map(({ evidence, reading }) => (anyIsCertain && evidence === 'hints' ? failuresOf(reading) : reading)),
  );
}
