import { spawnSync } from 'node:child_process';

const probed = new Map<string, boolean>();

/** Skips the test unless the shell command succeeds. In CI nothing may be skipped, so there it fails instead. */
export function needs(context, part: string, probe = `command -v ${part}`) {
  if (!probed.has(probe)) probed.set(probe, spawnSync('sh', ['-c', probe], { stdio: 'ignore' }).status === 0);
  if (probed.get(probe)) return;
  if (process.env.CI) throw new Error(`${part} is missing (\`${probe}\` failed), and CI may skip no test`);
  context.skip(`${part} is missing`);
}

export const needsBubblewrap = (context) => needs(context, 'bubblewrap', 'bwrap --unshare-all --ro-bind / / true');
