import { dump } from 'js-yaml';
import { z } from 'zod';
import { FINDING_KINDS } from './findings.js';
import { readYamlFile } from '../../tasks/yaml-file.js';
import { fields, listOf, oneOf, text } from '../../tasks/yaml-schema.js';
import { isOpen, type AuditResult } from './result.js';
import type { TrialRecord } from '../../traces/record.js';
import { jobOf, type Acceptance } from '../history/events.js';

const HEADING = '# Changes that are meant, for `pawl audit --accept`. Remove each entry that is not.\n';
const KEYS = ['test', 'kind', 'commit'];
/** An audit's own JSON is an accept file too. */
const ALSO_IN_RESULTS = 'author date subject fixedBy repairMs accepted log failure testsFrom reason'.split(' ');

const entry = fields({
  test: text.optional(),
  kind: oneOf([...FINDING_KINDS, 'unbuilt']).optional(),
  commit: text
    .refine((typed) => /^[0-9a-f]{7,64}$/i.test(typed), "expected a commit's hash, of 7 digits or more.")
    .optional(),
  ...Object.fromEntries(ALSO_IN_RESULTS.map((key) => [key, z.unknown().optional()])),
})
  .refine(
    (given) => KEYS.some((key) => key in given && given[key as 'test']),
    'it would accept everything. Give a test, a kind or a commit.',
  )
  .transform(({ test, kind, commit }): Acceptance => ({ test, kind, commit: commit?.toLowerCase() }));

const acceptFile = z.preprocess((data) => {
  const list: unknown = data instanceof Map && data.has('findings') ? data.get('findings') : data;
  const isBlank = list === undefined || list === '' || (list instanceof Map && list.size === 0);
  return (isBlank ? [] : [list].flat()).map((item: unknown) =>
    typeof item === 'string' ? new Map([['test', item]]) : item,
  );
}, listOf(entry));

export async function readAcceptFile(path: string): Promise<Acceptance[]> {
  return (await readYamlFile(path)).parse(acceptFile);
}

/** What was accepted already, and each finding that is still open. */
export function acceptFileText({ findings, unbuilt }: AuditResult, record: TrialRecord): string {
  const { accepted } = jobOf(record, 'audit');
  const open = [...findings, ...unbuilt.map((outage) => ({ ...outage, test: undefined, kind: 'unbuilt' }))].filter(
    isOpen,
  );
  // A test that never passed is first seen wherever the range happens to begin.
  const entries = open.map(({ test, kind, commit }) => ({
    test,
    kind,
    commit: kind === 'never-passed' ? undefined : commit,
  }));
  return HEADING + dump(JSON.parse(JSON.stringify([...accepted, ...entries])), { lineWidth: -1 });
}
