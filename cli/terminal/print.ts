import { printable } from '../../engine/text.js';

/** Progress and warnings go to standard error, so that standard output holds the result alone. */
export function note(text: string): void {
  process.stderr.write(`${text}\n`);
}

/** A note that may hold a task's own text. */
export function warn(text: string): void {
  note(printable(text));
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}
