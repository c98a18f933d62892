import { join } from 'node:path';
import { pino, type Logger } from 'pino';

/** Without a folder it goes to standard error. A log that cannot be written never stops a run. */
export function openLog(folder?: string): Logger {
  const destination = pino.destination({ dest: folder ? join(folder, 'pawl.log') : 2, sync: true });
  return pino(
    { level: process.env.PAWL_LOG_LEVEL ?? 'info' },
    destination.on('error', () => undefined),
  );
}
