import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../dags/input-error.js';
import { FolderStorage } from '../store/storage.js';
import { eventCheck, type EventCheck } from './events.js';
import type { TraceExtension } from './extension.js';
import { RunFolder } from './run-folder.js';
import { claimStore, joinStore, recordedStore } from './shared-store.js';
import type { FormatScoring } from './record.js';

/** The ways to make or open a run folder whose traces may hold what these procedures and formats add. */
export class RunFolders {
  private readonly check: EventCheck;

  constructor(
    procedures: readonly TraceExtension[] = [],
    private readonly formats: readonly FormatScoring[] = [],
  ) {
    this.check = eventCheck([...procedures, ...formats]);
  }

  /** Begins a run. The location of a shared store must hold no other. */
  async create(path: string, location: string | null = null): Promise<RunFolder> {
    const shared = location === null ? null : await claimStore(location, new FolderStorage(path));
    return new RunFolder(path, { shared, check: this.check, formats: this.formats });
  }

  /** A worker's view of a run. Its folder is only for work and logs. */
  async shared(path: string, location: string): Promise<RunFolder> {
    return new RunFolder(path, {
      shared: await joinStore(location),
      mirrored: false,
      check: this.check,
      formats: this.formats,
    });
  }

  /** Opens a folder that must hold a run, and the shared store that it names. */
  async open(path: string): Promise<RunFolder> {
    const shared = await recordedStore(path, new FolderStorage(this.existing(path).path));
    return new RunFolder(path, { shared, check: this.check, formats: this.formats });
  }

  /** Opens a folder that must hold a run, and looks no further than the folder. */
  existing(path: string): RunFolder {
    const run = new RunFolder(path, { check: this.check, formats: this.formats });
    if (run.trials().length > 0) return run;
    if (existsSync(join(path, 'experiment.json')))
      throw new InputError(`${path}: it holds an experiment. Name one of the run folders in it.`);
    const fault = existsSync(path) ? 'it holds no trials/<task>/<attempt>/trace.jsonl' : 'there is no such folder';
    throw new InputError(`${path}: ${fault}. Name the folder that \`pawl run\` wrote, by default one in runs/.`);
  }
}
