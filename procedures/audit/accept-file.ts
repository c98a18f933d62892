import { dump } from 'js-yaml';
import { z } from 'zod';
import { INCIDENT_KINDS } from './findings.js';
import { YamlFile } from '../../tasks/yaml-file.js';
import { fields, listOf, oneOf, text } from '../../tasks/yaml-schema.js';
import { incidentsOf, isOpen, type AuditResult } from './result.js';
import type { Acceptance } from '../history/events.js';

const HEADING = '# Changes that are meant, for `pawl audit` and `pawl guard`. Remove each entry that is not.\n';
/** A list in block style, after any comments and blank lines. */
const PLAIN_LIST = /^(?:(?:#.*|---|[ \t]*)\r?\n)*- /;
const KEYS = ['test', 'kind', 'commit'];
/** An audit's own JSON is an accept file too. */
const ALSO_IN_RESULTS =
  'author date subject fixedBy repairMs accepted preexisting log failure testsFrom diff reason'.split(' ');

const entry = fields({
  test: text.optional(),
  kind: oneOf(INCIDENT_KINDS).optional(),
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

export function parseAcceptFile(path: string, text: string): Acceptance[] {
  return new YamlFile(path, text).parse(acceptFile);
}

/** An entry for each thing that is open. Without a commit, one for an outage would accept every later outage too. */
export function openEntries(result: AuditResult): Acceptance[] {
  return incidentsOf(result)
    .filter((incident) => isOpen(incident) && (incident.kind !== 'unbuilt' || result.scope === 'commits'))
    .map((incident) => ({
      test: incident.kind === 'unbuilt' ? undefined : incident.test,
      kind: incident.kind,
      // A test that never passed is first seen wherever the range happens to begin.
      commit: incident.kind === 'never-passed' || result.scope !== 'commits' ? undefined : incident.commit,
    }));
}

/** An accept file's text with more entries. A plain list is added to, so that its comments stay. */
export function withEntries(path: string, text: string, entries: readonly Acceptance[]): string {
  const asYaml = (list: readonly Acceptance[]): string => dump(JSON.parse(JSON.stringify(list)), { lineWidth: -1 });
  const present = parseAcceptFile(path, text);
  const known = new Set(present.map(keyOf));
  const added = entries.filter((own) => !known.has(keyOf(own)) && known.add(keyOf(own)));
  if (!PLAIN_LIST.test(text)) return HEADING + asYaml([...present, ...added]);
  if (added.length === 0) return text;
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  return text.trimEnd() + `\n${asYaml(added)}`.replaceAll('\n', eol);
}

function keyOf({ test, kind, commit }: Acceptance): string {
  return JSON.stringify([test, kind, commit]);
}
