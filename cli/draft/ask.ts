import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { warn } from '../terminal/print.js';

const QUESTION = 'Type a comment for the agent, `accept` to finish, or nothing to stop for now.';

/** The author's line; `null` on Ctrl-C, when what was typed so far goes to the file `unsent`. */
export function askForComment(unsent: string): Promise<string | null> {
  warn(QUESTION);
  const terminal = createInterface({ input: process.stdin, output: process.stderr, prompt: '> ' });
  const lines: string[] = [];
  let interrupted = false;
  let pause: NodeJS.Timeout | undefined;
  // The lines of a pasted comment come together, and all belong to it.
  terminal.on('line', (line) => {
    lines.push(line);
    clearTimeout(pause);
    pause = setTimeout(() => terminal.close(), 100);
  });
  terminal.on('SIGINT', () => {
    interrupted = true;
    terminal.close();
  });
  terminal.prompt();
  return new Promise((resolve) => {
    terminal.on('close', () => {
      const typed = [...lines, terminal.line].join('\n').trim();
      if (interrupted && typed) {
        appendFileSync(unsent, `${typed}\n`);
        warn(`\nWhat you typed is in ${unsent}`);
      }
      resolve(interrupted ? null : typed);
    });
  });
}
