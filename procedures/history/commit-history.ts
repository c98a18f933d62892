import type { TrialContext } from '../../activities/trial/context.js';
import type { Tree } from '../../store/tree.js';
import { CommitTrees } from '../../tasks/history/commit-trees.js';
import type { Commit } from '../../tasks/history/range.js';
import { Repository } from '../../tasks/history/repository.js';
import { CommitTester } from './commit-tester.js';
import { historyOf } from './events.js';

/** The commits that a trace names, with their files and a tester for them. A commit is a position in `commits`. */
export interface CommitHistory {
  repository: Repository;
  commits: readonly Commit[];
  tester: CommitTester;
  treeOf: (commit: number) => Promise<Tree>;
  hashOf: (commit: number) => string;
}

export async function openHistory(context: TrialContext, signal: AbortSignal): Promise<CommitHistory> {
  const header = historyOf(context.record);
  const { commits } = header;
  const repository = await Repository.open(header.repository);
  const trees = new CommitTrees(repository, context.store.blobs);
  const hashOf = (commit: number): string => commits[commit]!.hash;
  const treeOf = (commit: number): Promise<Tree> => trees.of(hashOf(commit));
  const tester = new CommitTester(context, header, [await treeOf(0), await treeOf(commits.length - 1)], signal, {
    keepsSetup: true,
  });
  return { repository, commits, tester, treeOf, hashOf };
}
