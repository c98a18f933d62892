import { join } from 'node:path';
import type { Logger } from 'pino';
import type { Deps } from '../../activities/trial/deps.js';
import { permanentFailure } from '../../activities/trial/failures.js';
import { sha256 } from '../../store/blobs.js';
import { readStoredRunFile, variableValues } from '../folders/run-file.js';
import { BUILT_IN } from '../run/parts.js';
import { runFolders } from '../folders/run-folders.js';

const IDLE_MS = 10 * 60_000;

interface Known {
  deps: Deps;
  usedAt: number;
  /** The part of the runCost that other workers have spent, and the part of ours that they have been told of. */
  others: number;
  told: number;
}

/** The runs that a worker has met, each with what its activities need. */
export class FleetRuns {
  private readonly runs = new Map<string, Promise<Known>>();

  constructor(
    private readonly worker: string,
    private readonly folder: string,
    private readonly log: Logger,
  ) {}

  async depsOf(location: string): Promise<Deps> {
    let run = this.runs.get(location);
    if (!run) {
      this.runs.set(location, (run = this.open(location)));
      run.catch(() => this.runs.delete(location));
    }
    const known = await run;
    const wasIdle = Date.now() - known.usedAt > IDLE_MS;
    known.usedAt = Date.now();
    if (wasIdle) await this.shareCost(known);
    return known.deps;
  }

  /** `--max-run-cost` covers all workers, so each leaves its own spending in the store and adds up the others'. */
  async shareCosts(): Promise<void> {
    for (const known of await Promise.all(this.runs.values())) {
      if (Date.now() - known.usedAt < IDLE_MS) await this.shareCost(known);
    }
  }

  private async shareCost(known: Known): Promise<void> {
    const { runCost, run } = known.deps;
    const { files } = run.store;
    const [ownKey, own] = [`spending/${sha256(this.worker)}`, runCost.spent - known.others];
    if (own > known.told + 1e-9) await files.write(ownKey, String((known.told = own)));
    runCost.limit = (await readStoredRunFile(run)).maxRunCost;
    if (runCost.limit === null) return;
    const keys = (await files.list('spending')).filter((key) => key !== ownKey);
    const others = (await Promise.all(keys.map((key) => files.read(key)))).reduce((sum, text) => sum + Number(text), 0);
    runCost.spent += others - known.others;
    known.others = others;
  }

  private async open(location: string): Promise<Known> {
    const run = await runFolders.shared(join(this.folder, sha256(location).slice(0, 16)), location);
    const { taskFolders, env, maxRunCost } = await readStoredRunFile(run);
    const log = this.log.child({ run: location });
    const deps = {
      ...BUILT_IN,
      run,
      taskFolders,
      hostEnv: process.env,
      runCost: { spent: 0, limit: maxRunCost },
      log,
      onProgress: (text: string) => log.info(text),
      /** Read when an agent starts, so that a variable that this worker lacks ends that trial with its name. */
      get env() {
        try {
          return variableValues(env);
        } catch (error) {
          throw permanentFailure(`on the worker, ${(error as Error).message}`);
        }
      },
    };
    return { deps, usedAt: 0, others: 0, told: 0 };
  }
}
