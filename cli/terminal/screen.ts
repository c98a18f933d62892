import truncate from 'cli-truncate';
import { createLogUpdate } from 'log-update';

/** Draws in place on standard error; `null` if that is no terminal. */
export function openScreen(): ReturnType<typeof createLogUpdate> | null {
  return process.stderr.isTTY && process.env.TERM !== 'dumb' ? createLogUpdate(process.stderr) : null;
}

export function screenRows(): number {
  return process.stderr.rows || 24;
}

/** Lines as one frame, in which none wraps. */
export function frameOf(lines: readonly string[]): string {
  return lines.map((line) => truncate(line, process.stderr.columns || 80)).join('\n');
}
