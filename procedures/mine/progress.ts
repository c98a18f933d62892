import { counted } from '../../traces/figures.js';

const QUIET_MS = 3000;

/** Names each stage of mining, and counts its runs of the tests in a line every few seconds. */
export class Progress {
  private stage = '';
  private runs = 0;
  private saidAt = 0;

  constructor(private readonly onProgress: (text: string) => void) {}

  readonly begin = (stage: string): void => {
    [this.stage, this.runs] = [stage, 0];
    this.say(stage);
  };

  countRun(): void {
    this.runs++;
    if (Date.now() - this.saidAt >= QUIET_MS) this.say(`${this.stage}: ${counted(this.runs, 'run')} so far`);
  }

  private say(text: string): void {
    this.saidAt = Date.now();
    this.onProgress(text);
  }
}
