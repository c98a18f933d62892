import type { Store } from '../../store/store.js';
import type { Tree } from '../../store/tree.js';
import type { TrialRecord } from '../../traces/record.js';

/** What an audit reads and writes. A commit is a position in the history that its record names. */
export interface AuditSubject {
  record: TrialRecord;
  store: Store;
  /** The folder of its trace, below which it keeps its logs. */
  address: string;
  treeOf: (commit: number) => Promise<Tree>;
}
