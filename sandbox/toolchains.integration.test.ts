import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { expect, onTestFinished, test, vi } from 'vitest';
import { needs, needsBubblewrap } from '../e2e/needs.js';
import { scratch } from '../e2e/scratch.js';
import { bubblewrap } from './bubblewrap.js';
import { toolchainPaths } from './toolchains.js';

test.for(['node --version', 'python3 --version', 'cargo --version', 'go version', 'javac -version', 'git --version'])(
  'bubblewrap has the same `%s` as the host',
  async (command, context) => {
    needsBubblewrap(context);
    needs(context, command.split(' ')[0], command);
    const sandbox = await bubblewrap.open({ label: command, folder: scratch(), network: false, mounts: [], hide: [] });
    let output = '';
    await sandbox.run(command, { onStdout: (chunk) => (output += chunk) });
    expect(output).toBe(execSync(`${command} 2>&1`, { encoding: 'utf8' }));
  },
);

test("toolchains under the home folder are shown, but not the home folder, credentials or the user's project", () => {
  const files = [
    '.pyenv/shims/python',
    '.cargo/bin/cargo',
    '.cargo/credentials.toml',
    'bin/tool',
    'libexec/x',
    'app/node_modules/.bin/x',
  ];
  const home = scratch(Object.fromEntries(files.map((path) => [path, ''])));
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('HOME', home);
  vi.stubEnv(
    'PATH',
    ['', '/.pyenv/shims', '/.cargo/bin', '/bin', '/app/node_modules/.bin'].map((path) => home + path).join(':'),
  );

  const shown = toolchainPaths(false).filter((path) => path.startsWith(homedir()));
  expect(shown.sort()).toEqual([`${home}/.cargo/bin`, `${home}/.pyenv`, `${home}/bin`]);
});

test("a command that installs can rewrite a version manager's shims, but not the host's", async (context) => {
  needsBubblewrap(context);
  const home = scratch({ '.pyenv/shims/pip': 'old' });
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('HOME', home);
  const sandbox = await bubblewrap.open({ label: home, folder: scratch(), network: true, mounts: [], hide: [] });
  onTestFinished(() => sandbox.close());

  expect(await sandbox.run(`echo new > ${home}/.pyenv/shims/pip`, { onStdout: () => {} })).toBe(0);
  expect(readFileSync(`${home}/.pyenv/shims/pip`, 'utf8')).toBe('old');
});
