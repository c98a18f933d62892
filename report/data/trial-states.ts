import type { UnitState } from '../../dags/ledger.js';
import type { Checkpoint, Lineage } from '../../traces/state/line.js';
import type { TrialRecord } from '../../traces/record.js';

const MOST_TESTS_NAMED = 12;

/** How a unit stands from checkpoint `at` until its next change. Before its first, it is sealed. */
export interface Change {
  at: number;
  state: UnitState;
  /** The first few of the `failed` tests that do not pass. */
  failing?: string[];
  failed?: number;
  fault?: string;
  log?: string;
}

export interface States {
  /** By position in the task. */
  changes: Change[][];
  /** By checkpoint: how many units are done. */
  done: number[];
}

interface Branch {
  line: Lineage;
  logs: Map<string, string>;
}

/** Each tested unit's changes through all the checkpoints, the undone ones too. Each checkpoint is folded once. */
export function statesOf(record: TrialRecord): States {
  const { units } = record.header.task;
  const tested = units.flatMap(({ tested }, unit) => (tested ? [unit] : []));
  const changes = units.map((): Change[] => []);
  const seen: unknown[] = units.map(() => null);
  const children = record.checkpoints.map((): Checkpoint[] => []);
  for (const checkpoint of record.checkpoints) children[checkpoint.parent?.number ?? -1]?.push(checkpoint);
  const waiting = new Map<number, Branch>();
  let count = 0;

  const done = record.checkpoints.map((checkpoint) => {
    const { number: at } = checkpoint;
    const branch = waiting.get(at) ?? { line: record.line.to(null), logs: new Map<string, string>() };
    waiting.delete(at);
    const altered = branch.line.extend(checkpoint);
    for (const { unit, log } of checkpoint.units) if (log) branch.logs.set(unit, log);
    // After a rollback, any unit may differ from the checkpoint before.
    for (const unit of checkpoint.parent?.number === at - 1 ? altered : tested) {
      const state = branch.line.ledger.state(unit);
      const tally = branch.line.ledger.tally(unit);
      const last = changes[unit]!.at(-1) ?? { at, state: 'sealed' };
      count += Number(state === 'done') - Number(last.state === 'done');
      if (state === last.state && tally === seen[unit]) continue;
      seen[unit] = tally;
      const change = { at, state, ...(state !== 'done' && failuresOf(branch, unit)) };
      if (JSON.stringify(change) !== JSON.stringify({ ...last, at })) changes[unit]!.push(change);
    }
    // Work goes on from the last child, as the others were undone.
    for (const child of children[at]!)
      waiting.set(child.number, child === children[at]!.at(-1) ? branch : fork(branch));
    return count;
  });
  return { changes, done };
}

function failuresOf({ line, logs }: Branch, unit: number): Partial<Change> {
  const failing = line.ledger.tally(unit)?.failing ?? [];
  return {
    ...(failing.length > 0 && { failing: failing.slice(0, MOST_TESTS_NAMED), failed: failing.length }),
    fault: line.reports.get(unit)?.fault ?? undefined,
    log: logs.get(line.ledger.units[unit]!.id),
  };
}

function fork({ line, logs }: Branch): Branch {
  return { line: line.copy(), logs: new Map(logs) };
}
