import { cached } from '../../sandbox/cache.js';
import type { Platform } from '../../sandbox/environment.js';
import { permanentFailure } from './failures.js';
import type { TrialContext } from './context.js';

/** The host folder that holds the agent's pinned program, if it has one. */
export async function installProgram(
  { agent: { name, program }, deps }: TrialContext,
  platform: Platform,
): Promise<string | undefined> {
  if (!program) return undefined;
  const release = `${name} ${program.version} for ${platform.os}-${platform.arch}`;
  return cached(`agents/${release.replace(/[^\w.]+/g, '-')}`, async (folder) => {
    deps.onProgress(`Fetching ${release}, once`);
    await program.install(folder, platform).catch((error: Error) => {
      throw permanentFailure(`${release} could not be fetched`, error.message);
    });
  });
}
