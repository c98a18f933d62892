import { LayeredStorage } from '../../store/layered-storage.js';
import { Store } from '../../store/store.js';
import { withTemporaryFolder } from '../../store/temporary-folder.js';
import { CommitTrees } from '../../tasks/history/commit-trees.js';
import { Repository } from '../../tasks/history/repository.js';
import { foldInto } from '../../traces/in-memory.js';
import { TrialRecord } from '../../traces/record.js';
import { trialAddress, type RunFolder } from '../../traces/run-folder.js';
import { historyOf } from '../history/events.js';
import { eventsOf, readCommits } from './commit-events.js';
import { ProbeResults } from './probe-results.js';

/**
 * The record of an audit that has not finished, with the commits that it did test. They join the trace only at the end,
 * since a later test run can show a failure to be flaky. If the repository cannot be read, the record is returned
 * unchanged. Nothing is written to the run's folder.
 */
export async function withTestedCommits(run: RunFolder, record: TrialRecord): Promise<TrialRecord> {
  if (record.standing.stop === 'finished' || record.notesOf('probed').length === 0) return record;
  const { repository, commits } = historyOf(record);
  const copy = new TrialRecord(record.header);
  foldInto(copy, [...record.notesOf('recognised'), ...record.notesOf('probed')]);
  copy.error = record.error;

  return withTemporaryFolder('pawl-audit-', async (scratch) => {
    const store = new Store(new LayeredStorage(scratch, run.store.files));
    const trees = new CommitTrees(await Repository.open(repository), store.blobs);
    const address = trialAddress(record.header.task.id, 1);
    const subject = { record: copy, store, address, treeOf: (commit: number) => trees.of(commits[commit]!.hash) };
    const tested = await readCommits(subject, new ProbeResults(subject));
    // The logs were written to the scratch folder. Each finding has its failure's text all the same.
    for (const { audited } of tested) for (const own of [audited, ...audited.earlier]) own.log = '';
    foldInto(copy, await eventsOf(tested, subject));
    return copy;
  }).catch(() => record);
}
