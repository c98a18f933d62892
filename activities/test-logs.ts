import type { UnitRun } from '../checks/bench.js';
import type { Site } from './site.js';

/** The logs of one checkpoint. A log that units share is written once. */
export class TestLogs {
  private readonly written = new Set<string>();

  constructor(
    private readonly site: Site,
    private readonly folder: string,
  ) {}

  async keep({ name, text }: UnitRun['log']): Promise<string> {
    const key = `${this.site.address}/logs/${this.folder}/${name}.log`;
    if (!this.written.has(key)) await this.site.store.files.write(key, text);
    this.written.add(key);
    return key;
  }
}
