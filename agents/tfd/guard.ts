import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { claimFile } from '../workspace-contract.js';
import type { Workspace } from './workspace.js';

const COMMIT_LOCK = '.git/HEAD.lock';

/**
 * Pawl may look while a command runs, and neither a claim nor a commit's checkpoint can be withdrawn. So undoing them
 * afterwards is not enough: meanwhile a folder stands where each file would go.
 */
export async function withoutClaims<T>(
  workspace: Workspace,
  requirements: readonly string[],
  run: () => Promise<T>,
): Promise<T> {
  const blocked = blockable(workspace, requirements);
  for (const path of blocked) {
    workspace.remove(path);
    mkdirSync(join(workspace.root, path), { recursive: true });
  }
  try {
    return await run();
  } finally {
    for (const path of blocked) workspace.remove(path);
  }
}

/** An agent that was cut off in mid-command has left the folders behind. */
export function clearGuard(workspace: Workspace, requirements: readonly string[]): void {
  for (const path of blockable(workspace, requirements)) workspace.remove(path);
}

function blockable(workspace: Workspace, requirements: readonly string[]): string[] {
  const claims = requirements.filter((id) => !workspace.isClaimed(id)).map(claimFile);
  return workspace.read('.git/HEAD') === null ? claims : [...claims, COMMIT_LOCK];
}
