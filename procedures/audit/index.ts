import type { Procedure } from '../../activities/procedure.js';
import { history, historyEvents } from '../history/events.js';
import { auditMarkdown } from './markdown.js';
import type { AuditOptions } from './plan.js';
import { auditProgress } from './progress.js';
import { auditResult, type AuditResult } from './result.js';

/** Finds the behaviour that a git history lost. */
export const audit: Procedure<AuditOptions, AuditResult> = {
  name: 'audit',
  header: { history },
  events: historyEvents,
  plan: async (options) => (await import('./plan.js')).planAudit(options),
  open: async (context, signal) => (await import('./steps.js')).AuditSteps.open(context, signal),
  progress: auditProgress,
  result: auditResult,
  soFar: async (run, record) => (await import('./so-far.js')).withTestedCommits(run, record),
  keep: ({ store }, result) => store.files.write('audit.md', auditMarkdown(result)),
};
