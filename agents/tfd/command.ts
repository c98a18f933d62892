import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

/** What a tool tells the model. */
export interface Answer {
  text: string;
  failed: boolean;
}

export const success = (text: string): Answer => ({ text, failed: false });
export const failure = (text: string): Answer => ({ text, failed: true });

const MAX_ANSWER_CHARACTERS = 12_000;
const MAX_OUTPUT_CHARACTERS = 8000;
const TIME_LIMIT_MS = 10 * 60_000;
/** A process that has left the group may hold the output open for ever. */
const LAST_OUTPUT_MS = 500;

/** Keeps both ends, since a traceback is at the end. */
export function clipOutput(text: string, limit = MAX_ANSWER_CHARACTERS): string {
  if (text.length <= limit) return text;
  // Half of a surrogate pair makes a request invalid.
  const head = text.slice(0, limit / 2).replace(/[\ud800-\udbff]$/, '');
  return `${head}\n[…]\n${text.slice(-limit / 2).replace(/^[\udc00-\udfff]/, '')}`;
}

/** Runs a program with no input, and then ends whatever it left running. */
export async function runProgram(
  [program, ...args]: string[],
  cwd: string,
  env: NodeJS.ProcessEnv = {},
  limitMs = TIME_LIMIT_MS,
): Promise<Answer> {
  const child = spawn(program!, args, {
    cwd,
    env: { ...process.env, PAWL_SNAPSHOT: undefined, ...env },
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream
      .setEncoding('utf8')
      .on('data', (chunk: string) => (output = clipOutput(output + chunk, MAX_OUTPUT_CHARACTERS)));
  }
  const closed = new Promise((resolve) => child.on('close', resolve));
  let late = false;
  const timer = setTimeout(() => (late = child.kill('SIGKILL')), limitMs);
  const [code, signal] = (await once(child, 'exit').finally(() => clearTimeout(timer))) as [number | null, string];
  try {
    process.kill(-child.pid!, 'SIGKILL');
  } catch {
    // It left nothing running.
  }
  await Promise.race([closed, sleep(LAST_OUTPUT_MS)]);
  child.stdout.destroy();
  child.stderr.destroy();
  const ending = late ? `Stopped after ${limitMs / 1000} seconds.` : `Exit code ${code ?? signal}.`;
  return { text: `${ending}\n${output}`.trimEnd(), failed: code !== 0 };
}
