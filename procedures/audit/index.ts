import type { Procedure } from '../../activities/procedure.js';
import { history, historyEvents } from '../history/events.js';
import { auditResult, type AuditResult } from './result.js';

/** Finds the behaviour that a git history lost. */
export const audit: Procedure<never, AuditResult> = {
  name: 'audit',
  header: { history },
  events: historyEvents,
  open: async (context, signal) => (await import('./steps.js')).AuditSteps.open(context, signal),
  result: auditResult,
};
