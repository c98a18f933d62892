import { AGENTS } from '../../agents/registry.js';
import { actsOf } from '../../agents/stream.js';
import { failureText } from '../../checks/failure-text.js';
import { InputError } from '../../dags/input-error.js';
import { auditResult } from '../../procedures/audit/result.js';
import { withTestedCommits } from '../../procedures/audit/so-far.js';
import { judgeResult } from '../../procedures/judge/result.js';
import type { Act, Tools } from '../../report/data/context.js';
import { Reporter, type NamedRun } from '../../report/data/reporter.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { tablesOf } from '../compare/tables.js';

const SHOWN_ACTS = ['message', 'tool-call', 'tool-result', 'compaction'];

const TOOLS: Tools = {
  async audit(run, stored) {
    const record = await withTestedCommits(run, stored);
    return { record, result: auditResult(record) };
  },
  judgeResult,
  failureText,
  tablesOf,
  // An adapter from outside the package is code, which a run's folder must not get to load.
  actsOf({ header: { settings } }, stream) {
    const agent =
      settings.custom || settings.agentModule ? undefined : AGENTS.find(({ name }) => name === settings.agent);
    return agent?.reader
      ? (actsOf(agent.reader())(stream).filter(({ type }) => SHOWN_ACTS.includes(type)) as Act[])
      : null;
  },
};

export async function namedRun(name: string, run: RunFolder): Promise<NamedRun> {
  const header = (await run.procedure())?.header;
  if (!header) return { name, run, kind: 'run' };
  if (header.judging) return { name, run, kind: 'judging' };
  if (header.history?.job.kind === 'audit') return { name, run, kind: 'audit' };
  throw new InputError(
    `${run.path}: mining and tuning have no report. Name a folder of \`pawl run\`, \`audit\` or \`judge\`.`,
  );
}

export function reporterOf(runs: readonly NamedRun[]): Reporter {
  return new Reporter(runs, TOOLS);
}
