import { CLAIMS, PLANS } from '../../agents/workspace-contract.js';
import { isGitPath } from '../../tasks/stored.js';

/** What the agent keeps in its workspace for Pawl or for itself, rather than for the tests. */
export function isBookkeeping(path: string): boolean {
  return isGitPath(path) || path === PLANS || path === CLAIMS;
}
