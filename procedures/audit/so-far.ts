import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { remove } from '../../store/disk.js';
import { LayeredStorage } from '../../store/layered-storage.js';
import { Store } from '../../store/store.js';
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
 * since a later test run can show a failure to be flaky. This needs the repository, and gives the record as it is
 * without. It writes nothing to the run's folder.
 */
export async function withTestedCommits(run: RunFolder, record: TrialRecord): Promise<TrialRecord> {
  if (record.standing.stop === 'finished' || record.notesOf('probed').length === 0) return record;
  const { repository, commits } = historyOf(record);
  const copy = new TrialRecord(record.header);
  foldInto(copy, [...record.notesOf('recognised'), ...record.notesOf('probed')]);
  copy.error = record.error;

  const scratch = await mkdtemp(join(tmpdir(), 'pawl-audit-'));
  try {
    const store = new Store(new LayeredStorage(scratch, run.store.files));
    const trees = new CommitTrees(await Repository.open(repository), store.blobs);
    const address = trialAddress(record.header.task.id, 1);
    const subject = { record: copy, store, address, treeOf: (commit: number) => trees.of(commits[commit]!.hash) };
    const tested = await readCommits(subject, new ProbeResults(subject));
    // The logs were written to the scratch folder. Each finding has its failure's text all the same.
    for (const { audited } of tested) for (const own of [audited, ...audited.earlier]) own.log = '';
    foldInto(copy, await eventsOf(tested, subject));
    return copy;
  } catch {
    return record;
  } finally {
    await remove(scratch);
  }
}
