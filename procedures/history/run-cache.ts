import { statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { Verdict } from '../../dags/verdicts.js';
import { cacheFolder } from '../../sandbox/cache.js';
import { sha256 } from '../../store/blobs.js';
import { FolderStorage, type Storage } from '../../store/storage.js';
import type { TrialContext } from '../../activities/trial/context.js';
import type { RecipeRun } from '../../checks/recipe-run.js';
import type { TestSettings } from './events.js';

/** Raise it when a reader comes to name tests differently. */
const VERSION = 1;
const TOOLCHAINS = ['node', 'python3', 'pytest', 'go', 'cargo', 'java', 'mvn', 'gradle', 'cc', 'cmake'];

/** `cached` is set if the tests did not have to run. */
export type CachedRun = RecipeRun & { cached?: boolean };
type Stored = Omit<CachedRun, 'tests'> & { tests: [string, Verdict][] };

/** Keeps test runs by what was tested: in the run's folder for `resume`, and in Pawl's cache for later runs. */
export class RunCache {
  private readonly pending = new Map<string, Promise<CachedRun>>();
  private readonly shared: Storage = new FolderStorage(join(cacheFolder(), 'commits'));
  private readonly own: Storage;
  /** Until a test has passed, failures may be the machine's fault, so they stay out of the shared cache. */
  private sawPass = false;

  constructor(
    context: TrialContext,
    private readonly settings: TestSettings,
    private readonly environmentKey: () => Promise<string>,
  ) {
    this.own = new FolderStorage(join(context.workFolder, 'outcomes'));
  }

  async once(subject: unknown, test: () => Promise<RecipeRun>): Promise<CachedRun> {
    const key = sha256((await this.environmentKey()) + JSON.stringify(subject)).replace(/^../, '$&/');
    const run = this.pending.get(key) ?? this.lookUp(key, test).finally(() => this.pending.delete(key));
    this.pending.set(key, run);
    return run;
  }

  private async lookUp(key: string, test: () => Promise<CachedRun>): Promise<CachedRun> {
    const known = (await read(this.own, key)) ?? (this.settings.readsCache ? await read(this.shared, key) : null);
    const run = known ?? (await test());
    this.sawPass ||= [...run.tests.values()].includes('passed');
    if (known) return { ...known, cached: true };
    const bytes = gzipSync(JSON.stringify({ ...run, tests: [...run.tests] } satisfies Stored));
    await this.own.write(key, bytes);
    // A cache that cannot be written only costs time.
    if (this.sawPass && !run.transient) await this.shared.write(key, bytes).catch(() => undefined);
    return run;
  }
}

/** All that is the same for each test run, and could change its result. */
export async function describeEnvironment(
  context: TrialContext,
  { repository }: TestSettings,
  signal: AbortSignal,
): Promise<string> {
  const { task, settings, deps } = context;
  const environment = await context.environment(signal);
  const { sandbox, mounts, resources } = settings;
  const rules = [task.results, task.testTimeoutMs, task.services, sandbox, mounts, resources];
  const tools = environment.image ? [] : toolchainStamps();
  return JSON.stringify([VERSION, repository, rules, deps.env, environment, tools]);
}

async function read(storage: Storage, key: string): Promise<CachedRun | null> {
  try {
    const stored = JSON.parse(gunzipSync(await storage.read(key)).toString()) as Stored;
    return { ...stored, tests: new Map(stored.tests) };
  } catch {
    return null; // A missing or damaged entry is made again.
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
