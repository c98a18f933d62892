import type { DryRun } from '../../procedures/audit/dry-run.js';
import type { AuditResult } from '../../procedures/audit/result.js';
import { settingsFilesOf } from '../../procedures/audit/settings-files.js';
import { WorkTree, type Version } from '../../procedures/guard/work-tree.js';
import type { Acceptance } from '../../procedures/history/events.js';
import { writeResultFiles, type ResultFiles } from '../audit/files.js';
import { readGateOptions } from '../audit/settings.js';
import { checkVersions } from './check.js';
import { runFolderOf, type Following } from './order.js';

export interface GuardFlags extends ResultFiles {
  base?: string;
  staged?: boolean;
}

/** Audits what is not committed yet. The result's logs are in `folder`. */
export async function guard(
  path: string,
  flags: GuardFlags,
  following: Following,
): Promise<{ result: AuditResult; folder: string }> {
  const { staged = false } = flags;
  const workTree = await WorkTree.open(path);
  const [given, base, now] = await Promise.all([
    readGateOptions(workTree.path, { ...flags }),
    workTree.commit(flags.base ?? 'HEAD'),
    workTree.snapshot(staged ? 'The staged changes' : 'The work tree', { staged }),
  ]);
  const options = { ...given, accepted: await acceptedSince(base, workTree, given.accepted) };
  const found = await checkVersions(
    { workTree, versions: [base, now], options, scope: staged ? 'staged' : 'work-tree' },
    following,
  );
  const index = workTree.repository.with({ GIT_INDEX_FILE: workTree.index });
  const settingsFiles = await settingsFilesOf(workTree.repository, given.filesRead, [base.tree, now.tree]);
  const result = {
    ...found,
    settingsFiles,
    uncommitted: staged ? await index.uncommittedFiles({ onlyUnstaged: true }) : 0,
  };
  await writeResultFiles(result, given.accepted, flags);
  return { result, folder: runFolderOf(workTree) };
}

export async function guardDryRun(path: string, flags: GuardFlags): Promise<DryRun> {
  const workTree = await WorkTree.open(path);
  const options = await readGateOptions(workTree.path, { ...flags });
  const { tree } = await workTree.snapshot('', flags);
  return (await import('../../procedures/audit/dry-run.js')).dryRun(workTree.repository, tree, options);
}

/** The commits since the baseline are one change here, so a test that is accepted in one of them is accepted. */
async function acceptedSince(base: Version, workTree: WorkTree, accepted: Acceptance[]): Promise<Acceptance[]> {
  if (base.hash === base.tree || !accepted.some(({ test, commit }) => test && commit)) return accepted;
  const since = await workTree.repository.lines(['rev-list', 'HEAD', `^${base.hash}`]);
  const isSince = ({ test, commit }: Acceptance): boolean =>
    Boolean(test && commit && since.some((hash) => hash.startsWith(commit)));
  return accepted.map((entry) => (isSince(entry) ? { ...entry, commit: undefined } : entry));
}
