import { statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { Verdict } from '../../dags/verdicts.js';
import { cacheFolder } from '../../sandbox/cache.js';
import { sha256 } from '../../store/blobs.js';
import { FolderStorage, type Storage } from '../../store/storage.js';
import type { TrialContext } from '../../activities/trial/context.js';
import type { Outcome } from './prober.js';

/** Raise it when a reader comes to name tests differently. */
const VERSION = 1;
const TOOLCHAINS = ['node', 'python3', 'pytest', 'go', 'cargo', 'java', 'mvn', 'cc'];

type Stored = Omit<Outcome, 'tests'> & { tests: [string, Verdict][] };

/** Outcomes by what was tested: in the run's folder, so that `resume` repeats nothing, and in the cache, for later runs. */
export class OutcomeCache {
  private readonly underWay = new Map<string, Promise<Outcome>>();
  private readonly shared: Storage = new FolderStorage(join(cacheFolder(), 'commits'));
  private readonly own: Storage;
  /** Until a test has passed, the machine may be at fault, and its user may mend that. */
  private sawPass = false;

  private constructor(
    private readonly context: TrialContext,
    /** All that is the same for each outcome of this run, and could change one. */
    private readonly environmentKey: string,
  ) {
    this.own = new FolderStorage(join(context.workFolder, 'outcomes'));
  }

  static async open(context: TrialContext, signal: AbortSignal): Promise<OutcomeCache> {
    const { task, settings, record, deps } = context;
    const environment = await context.environment(signal);
    const rules = [
      task.results,
      task.testTimeoutMs,
      task.services,
      settings.sandbox,
      settings.mounts,
      settings.resources,
    ];
    const tools = environment.image ? [] : toolchainStamps();
    return new OutcomeCache(
      context,
      JSON.stringify([VERSION, record.header.history!.repository, rules, deps.env, environment, tools]),
    );
  }

  once(subject: unknown, test: () => Promise<Outcome>): Promise<Outcome> {
    const key = sha256(this.environmentKey + JSON.stringify(subject)).replace(/^../, '$&/');
    if (!this.underWay.has(key))
      this.underWay.set(
        key,
        this.lookUp(key, test).finally(() => this.underWay.delete(key)),
      );
    return this.underWay.get(key)!;
  }

  private async lookUp(key: string, test: () => Promise<Outcome>): Promise<Outcome> {
    const known =
      (await read(this.own, key)) ??
      (this.context.record.header.history!.readsCache ? await read(this.shared, key) : null);
    const outcome = known ?? (await test());
    this.sawPass ||= [...outcome.tests.values()].includes('passed');
    if (known) return { ...known, cached: true };
    const bytes = gzipSync(JSON.stringify({ ...outcome, tests: [...outcome.tests] } satisfies Stored));
    await this.own.write(key, bytes);
    // A cache that cannot be written only costs time.
    if (this.sawPass && !outcome.transient) await this.shared.write(key, bytes).catch(() => undefined);
    return outcome;
  }
}

async function read(storage: Storage, key: string): Promise<Outcome | null> {
  try {
    const stored = JSON.parse(gunzipSync(await storage.read(key)).toString()) as Stored;
    return { ...stored, tests: new Map(stored.tests) };
  } catch {
    return null; // Missing or damaged, it is made again.
  }
}

function toolchainStamps(): string[] {
  const paths = (process.env.PATH ?? '').split(':').flatMap((folder) => TOOLCHAINS.map((tool) => join(folder, tool)));
  return paths.flatMap((path) => {
    try {
      return [`${path} ${statSync(path).size}`];
    } catch {
      return [];
    }
  });
}
