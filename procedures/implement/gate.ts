import { join } from 'node:path';
import type { TrialContext } from '../../activities/trial/context.js';
import type { MergeRequest, MergeVerdict } from '../../activities/trial/hooks.js';
import { flatten } from '../../store/flat-tree.js';
import { contentOf } from '../../store/manifests.js';
import { changes, type Tree } from '../../store/tree.js';
import { blankTask } from '../../tasks/blank-task.js';
import { Repository } from '../../tasks/history/repository.js';
import { foldInto } from '../../traces/in-memory.js';
import { TrialRecord } from '../../traces/record.js';
import { jobAddress } from '../../traces/state/jobs.js';
import { TestComparison } from '../audit/edits/comparison.js';
import { type AnyIncident, type AuditResult, blockingOf, incidentsOf, labelOf } from '../audit/result.js';
import { asCommits, auditVersions } from '../guard/audit-versions.js';
import { lossMessage } from '../guard/messages.js';
import { CommitTester } from '../history/commit-tester.js';
import { Branch } from './branch.js';
import { commitMessage } from './commit-message.js';
import { commitsOf, implementingOf } from './events.js';
import { projectOf } from './project-files.js';
import { lossNotice, unclaimedNotice, unverifiedNotice } from './prompt.js';
import { verify } from './verification.js';

/** Holds a unit's work to the guard's rules, and makes a commit of it if it keeps them. */
export async function judgeMerge(
  context: TrialContext,
  request: MergeRequest,
  signal: AbortSignal,
): Promise<MergeVerdict> {
  const { record, store, task } = context;
  const { round, unit } = request;
  if (!request.isClaimed) return { refusal: unclaimedNotice(unit) };
  const implementing = implementingOf(record);
  const [base, prepared] = [await store.trees.load(task.base), await store.trees.load(record.checkpoints[0]!.tree)];
  const [before, after] = [projectOf(base, prepared, request.head), projectOf(base, prepared, request.merged)];
  // Each commit has one checkpoint, after that of the start. A test that one unit loosens still binds the next.
  const edited = commitsOf(record).flatMap(({ editsTests }, at) => (editsTests ? [record.checkpoints[at]!.tree] : []));
  const earlier = await Promise.all(
    edited.map(async (tree) => projectOf(base, prepared, await store.trees.load(tree))),
  );
  const tester = new CommitTester(context, implementing.tests, [before, after], signal, {
    keepsSetup: true,
    keepsFolders: true,
  });
  try {
    const audit = await auditMerge(context, round, [...earlier, before, after], tester);
    const isOwn = ({ commit }: AnyIncident): boolean => commit === audit.tip;
    const losses = blockingOf(audit).filter(isOwn);
    if (losses.length > 0) {
      const changed = [...changes(before, after)].map(({ path }) => path);
      const logOf = async ({ log }: AnyIncident): Promise<string> =>
        log ? (await store.files.read(log)).toString() : '';
      return { refusal: lossNotice(await lossMessage(losses, changed, logOf)) };
    }

    const comparison = new TestComparison(store.blobs, tester.testFiles);
    const item = implementing.items.find((own) => own.unit === unit)!;
    const { output, ...verification } = await verify({ before, after, verify: item.verify }, tester, comparison);
    if (!verification.verifiedBy && implementing.requiresTests)
      return { refusal: unverifiedNotice(verification.evidence, output) };

    const { title = '', requirement } = task.units.find(({ id }) => id === unit)!;
    const message = commitMessage({ id: item.id, title, text: requirement ?? '' }, verification, implementing.branch);
    const parent = commitsOf(record).at(-1)?.commit ?? implementing.start;
    const scratch = { blobs: store.blobs, index: join(context.workFolder, 'index') };
    const branch = await branchOf(record);
    const commit = await branch.commit(
      { parent, before: flatten(before), after: flatten(after), message },
      implementing,
      scratch,
    );
    const allowed = incidentsOf(audit).filter(isOwn).map(labelOf);
    return {
      events: [
        {
          type: 'committed',
          round,
          unit,
          commit,
          ...verification,
          editsTests: await comparison.areRewritten(before, after),
          obligations: audit.ran?.passed ?? 0,
          allowed,
        },
      ],
    };
  } finally {
    await tester.close();
  }
}

export async function branchOf(record: TrialRecord): Promise<Branch> {
  const { tests, branch } = implementingOf(record);
  return new Branch(await Repository.open(tests.repository, { mayBeShallow: true }), branch);
}

function auditMerge(
  { record, store, address }: TrialContext,
  round: number,
  trees: Tree[],
  tester: CommitTester,
): Promise<AuditResult> {
  const { tests, accepted, failOn } = implementingOf(record);
  const commits = asCommits(trees.map((tree, at) => ({ hash: `${at}${contentOf(tree)}`, subject: '' })));
  const job = { kind: 'audit' as const, every: 1, exhaustive: true, accepted, failOn, scope: 'work-tree' as const };
  const task = { ...record.header.task, units: blankTask('', '').units };
  const own = new TrialRecord({ ...record.header, task, history: { ...tests, commits, hidden: 0, job } });
  const subject = {
    record: own,
    store,
    address: jobAddress(address, round),
    treeOf: (version: number) => Promise.resolve(trees[version]!),
  };
  return auditVersions(subject, tester, (events) => foldInto(own, events));
}
