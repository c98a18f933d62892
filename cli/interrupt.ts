import { EXIT, Stopped } from './exit.js';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** `npm run` and `npx` pass a Ctrl-C on, so one key press can arrive twice. */
const SAME_KEY_PRESS_MS = 1000;

/** Runs `work` with a signal that the first Ctrl-C aborts. A second one ends the process. */
export async function untilInterrupted<Result>(
  say: (text: string) => void,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const stopper = new AbortController();
  let askedAt = Infinity;
  const interrupt = (): void => {
    if (Date.now() - askedAt > SAME_KEY_PRESS_MS) process.exit(EXIT.interrupted);
    if (stopper.signal.aborted) return;
    askedAt = Date.now();
    say('Stopping. Press Ctrl-C again to leave at once.');
    stopper.abort();
  };
  for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  try {
    return await work(stopper.signal);
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
  }
}

/** For work that has no partial result. Whatever it throws after Ctrl-C is reported as `message`. */
export function stopIfInterrupted<Result>(
  message: string,
  say: (text: string) => void,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  return untilInterrupted(say, (signal) =>
    work(signal).catch((error: unknown) => {
      throw signal.aborted ? new Stopped(message, EXIT.interrupted) : error;
    }),
  );
}
