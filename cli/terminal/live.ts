import prettyMs from 'pretty-ms';
import { oneLine, trialName } from '../../engine/text.js';
import type { TrialRecord } from '../../traces/record.js';
import type { TraceListener } from '../../traces/run-folder.js';
import { narrate } from './narrate.js';
import { note } from './print.js';
import { progressCells } from './progress.js';
import { frameOf, openScreen, screenRows } from './screen.js';
import { colours, table } from './text.js';

const FRAME_MS = 120;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';

/** Shows a run as it goes: a line for each thing that happens and, on a terminal, a row for each running trial. */
export class LiveView {
  private readonly paint = colours(process.stderr);
  private readonly screen = openScreen();
  private readonly running = new Map<string, string[]>();
  private timer: NodeJS.Timeout | undefined;
  private startedAt = Infinity;
  private trials = 0;
  private ended = 0;

  readonly start = (trials: number): void => {
    this.trials = trials;
    this.ended = 0;
    this.running.clear();
    this.startedAt = Date.now();
    if (this.screen) this.timer = setInterval(() => this.draw(), FRAME_MS).unref();
  };

  readonly onEvent: TraceListener = (trial, event, record) => {
    // Loading a trace replays its past.
    if (Date.parse(event.at) < this.startedAt || event.type === 'started' || record.header.job) return;
    const remark = narrate(event, record, this.paint);
    if (event.type === 'ended') {
      this.running.delete(trial);
      this.ended++;
    } else if (this.screen && (remark || event.type === 'model-call' || !this.running.has(trial))) {
      this.running.set(trial, [nameOf(record), ...progressCells(record, this.paint)]);
    }
    if (remark && (remark.notable || this.trials === 1 || !this.screen)) {
      this.say(`${this.paint.dim(nameOf(record))}  ${remark.text}`);
    }
  };

  say(text: string): void {
    if (!this.screen) return note(text);
    this.screen.persist(text);
    if (this.timer) this.draw();
  }

  readonly stop = (): void => {
    clearInterval(this.timer);
    this.timer = undefined;
    this.startedAt = Infinity;
    this.screen?.clear();
    this.screen?.done();
  };

  private draw(): void {
    const elapsedMs = Date.now() - this.startedAt;
    const spinner = this.paint.cyan(SPINNER[Math.floor(elapsedMs / FRAME_MS) % SPINNER.length]);
    const rows = [...this.running.values()].slice(0, Math.max(1, screenRows() - 4));
    const ended =
      this.trials > 1 ? `${this.ended} of ${this.trials} trials ended, ${this.running.size} running · ` : '';
    const footer = `${spinner} ${this.paint.dim(ended + prettyMs(elapsedMs, { secondsDecimalDigits: 0, colonNotation: true }))}`;
    this.screen?.(frameOf(['', ...table(rows), footer]));
  }
}

function nameOf({ header }: TrialRecord): string {
  return oneLine(trialName(header.task.id, header.attempt));
}
