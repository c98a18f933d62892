import { inLanes } from './lanes.js';
import { StartAfresh, type Trial } from './trial-state.js';

/** Tests commits until the plan asks for no more, and then makes a checkpoint of each, in order. */
export async function audit(trial: Trial): Promise<void> {
  const { address, activities } = trial;
  for (
    let probes = await activities.nextProbes(address);
    probes.length > 0;
    probes = await activities.nextProbes(address)
  ) {
    await inLanes(trial.rules.workers, probes, async (probe) =>
      trial.record(await activities.probeCommit(address, probe)),
    );
    if (trial.historyIsLong) throw new StartAfresh();
  }
  for (
    let entries = await activities.nextCommits(address);
    entries.length > 0;
    entries = await activities.nextCommits(address)
  ) {
    await trial.record(...entries);
    if (trial.historyIsLong) throw new StartAfresh();
  }
}

/** Each run of the tests is kept as it ends, so a second try begins where the first stopped. */
export async function mine(trial: Trial): Promise<void> {
  for (const entry of await trial.activities.mineTask(trial.address)) await trial.record(entry);
}
