import type { UnitRun } from '../../checks/session.js';
import type { TrialContext } from '../trial/context.js';

/** The logs of one checkpoint. A log that units share is written once. */
export class TestLogs {
  private readonly written = new Set<string>();

  constructor(
    private readonly context: TrialContext,
    private readonly folder: string,
  ) {}

  async keep({ name, text }: UnitRun['log']): Promise<string> {
    const key = `${this.context.address}/logs/${this.folder}/${name}.log`;
    if (!this.written.has(key)) await this.context.store.files.write(key, text);
    this.written.add(key);
    return key;
  }
}
