import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import type { TestContext } from 'vitest';
import { ensureTemporal } from '../engine/temporal/install.js';
import { cacheFolder } from '../sandbox/cache.js';
import { cleanEnv, inRepository } from './pawl.js';

export type Shell = (script: string) => Promise<{ exitCode?: number; output: string }>;

/** A developer's own providers must not be reached, and their git and colour settings must not change the output. */
const PERSONAL_VARIABLE = /^(GIT_|FORCE_COLOR)/;

/** The shell of someone who follows the manual: it starts in an empty folder, has `pawl`, and remembers each `cd`. */
export async function readerShell({ onTestFinished, signal }: TestContext): Promise<Shell> {
  // `scratch` cannot tell concurrent tests apart.
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'pawl-test-')));
  onTestFinished(() => void execFileSync('sh', ['-c', 'chmod -R u+rwx "$0"; rm -rf "$0"', root]));
  for (const folder of ['bin', 'cache', 'work']) mkdirSync(join(root, folder));
  symlinkSync(inRepository('bin/pawl.js'), join(root, 'bin/pawl'));

  // The cache is new, so that no test result is known already. Only downloads are shared.
  const packages = join(cacheFolder(), 'packages');
  mkdirSync(packages, { recursive: true });
  symlinkSync(packages, join(root, 'cache/packages'));

  const env = {
    ...Object.fromEntries(Object.entries(cleanEnv()).filter(([name]) => !PERSONAL_VARIABLE.test(name))),
    PATH: join(root, 'bin') + delimiter + process.env.PATH,
    PAWL_CACHE: join(root, 'cache'),
    PAWL_TEMPORAL_BIN: await ensureTemporal(),
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_AUTHOR_NAME: 'Reader',
    GIT_AUTHOR_EMAIL: 'reader@example.com',
    GIT_COMMITTER_NAME: 'Reader',
    GIT_COMMITTER_EMAIL: 'reader@example.com',
  };
  const lastFolder = join(root, 'last-folder');
  let cwd = join(root, 'work');
  return async (script) => {
    const args = ['-ec', `exec 2>&1; trap 'pwd > "$0"' EXIT\n${script}`, lastFolder];
    const options = { cwd, env, extendEnv: false, reject: false, stdin: 'ignore', cancelSignal: signal } as const;
    const { exitCode, stdout } = await execa('sh', args, options);
    cwd = readFileSync(lastFolder, 'utf8').trimEnd();
    return { exitCode, output: stdout };
  };
}
