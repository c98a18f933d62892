import { readdirSync, rmSync, watch, type FSWatcher } from 'node:fs';
import { join } from 'node:path';

const PREFIX = 'snapshot-request.';

/** Run in the sandbox, by a git hook or by the agent: asks for a snapshot, and returns when it has been taken. */
export const SNAPSHOT_SCRIPT = `#!/bin/sh
request="\${0%/*}/${PREFIX}$$"
: >"$request" || exit 0
while [ -e "$request" ]; do sleep 0.01 2>/dev/null || sleep 1; done
`;

/** The host's side of that script. Files are the one channel that every kind of sandbox has. */
export class SnapshotRequests {
  private readonly watcher: FSWatcher | undefined;

  constructor(
    private readonly exchange: string,
    onChange: () => void,
  ) {
    try {
      this.watcher = watch(exchange, onChange).on('error', () => this.close());
    } catch {
      // The system is out of watches. Requests are still found, by polling.
    }
  }

  pending(): string[] {
    try {
      const entries = readdirSync(this.exchange, { withFileTypes: true });
      return entries
        .filter((entry) => entry.isFile() && /^snapshot-request\.\d+$/.test(entry.name))
        .map(({ name }) => name);
    } catch {
      return []; // The agent has removed the folder, or locked it.
    }
  }

  answer(requests: string[]): void {
    for (const name of requests) rmSync(join(this.exchange, name), { force: true });
  }

  close(): void {
    this.watcher?.close();
  }
}
