import { InputError } from '../../dags/input-error.js';
import { dryRun, type DryRun } from '../../procedures/audit/dry-run.js';
import type { AuditOptions } from '../../procedures/audit/plan.js';
import type { AuditResult } from '../../procedures/audit/result.js';
import { jobOf, type Acceptance } from '../../procedures/history/events.js';
import { selectCommits } from '../../tasks/history/range.js';
import { Repository } from '../../tasks/history/repository.js';
import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { shortPath } from '../paths.js';
import { startProcedure } from '../procedure/start.js';
import { audit } from '../procedures.js';
import { addToAcceptFile } from './files.js';
import { readGateOptions } from './settings.js';

type Flags = Record<string, unknown> & { acceptCommit?: string[] };
type Say = (text: string) => void;

export async function startAudit(path: string, flags: Flags, say: Say): Promise<RunFolder> {
  const repository = await Repository.open(path);
  const options = await readGateOptions(repository.path, flags, { onRefused: say });
  const commits: Acceptance[] = [];
  for (const revision of flags.acceptCommit ?? []) {
    const commit = await repository.resolve(revision);
    if (!commit)
      throw new InputError(
        `--accept-commit: ${path} has no commit ${JSON.stringify(revision)}. See \`git log\` there.`,
      );
    commits.push({ commit });
  }
  const all = { ...options, repository: path, accepted: [...options.accepted, ...commits] } satisfies AuditOptions;
  const run = await startProcedure(audit, all, say);
  if (commits.length > 0) {
    await addToAcceptFile('--accept-commit', options.accept, commits);
    say(`Added to ${shortPath(options.accept)}. Commit that file, so that later audits accept it too.`);
  }
  return run;
}

export async function auditDryRun(
  path: string,
  flags: Flags,
  say: Say,
): Promise<DryRun & { commits: number; uncommitted: number }> {
  const repository = await Repository.open(path);
  const options = await readGateOptions(repository.path, flags, { onRefused: say });
  const { commits } = await selectCommits(repository, options);
  const found = await dryRun(repository, commits.at(-1)!.hash, options);
  return { commits: commits.length, ...found, uncommitted: await repository.uncommittedFiles() };
}

/** For an audit that was stopped, this has the commits that it did test. */
export async function resultOfAudit(run: RunFolder, record: TrialRecord): Promise<AuditResult> {
  return audit.result(await audit.soFar!(run, record));
}

export function acceptedIn(record: TrialRecord): Acceptance[] {
  return jobOf(record, 'audit').accepted;
}
