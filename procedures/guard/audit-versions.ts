import type { EventBody } from '../../traces/events.js';
import { auditResult, type AuditResult } from '../audit/result.js';
import { AuditSteps } from '../audit/steps.js';
import type { AuditSubject } from '../audit/subject.js';
import type { CommitTester } from '../history/commit-tester.js';
import type { History } from '../history/events.js';
import type { Version } from './work-tree.js';

/** Versions of a project, as the line of commits that an audit walks. */
export function asCommits(versions: readonly Pick<Version, 'hash' | 'subject'>[]): History['commits'] {
  const date = new Date().toISOString();
  return versions.map(({ hash, subject }, at) => ({
    hash,
    subject,
    parents: at > 0 ? [at - 1] : [],
    author: '',
    date,
  }));
}

/** Runs an audit's steps to their end in this process. A guard must answer sooner than a workflow could start. */
export async function auditVersions(
  subject: AuditSubject,
  tester: CommitTester,
  append: (events: EventBody[]) => unknown,
): Promise<AuditResult> {
  const steps = new AuditSteps(subject, tester);
  for (let due = await steps.next(); due.length > 0; due = await steps.next())
    await append((await Promise.all(due.map((step) => steps.run(step)))).flat());
  await append([{ type: 'ended', stop: 'finished' }]);
  return auditResult(subject.record);
}
