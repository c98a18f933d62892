import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch, writeFiles } from '../../e2e/scratch.js';
import { initRepository } from './git-repository.js';

const gitIn = (cwd, ...args) => execFileSync('git', args, { cwd, encoding: 'utf8' });

function awkwardFiles(large) {
  const folder = writeFiles(scratch(), {
    '.gitignore': 'ignored\n',
    '.gitattributes': '*.txt text eol=lf\n',
    ignored: 'not committed',
    'windows.txt': 'a\r\nb\r\n',
    'src/line\nbreak': 'blob\ndata 3\n',
    'src/é': 'é',
    'src/twin': 'é',
    empty: '',
  });
  writeFileSync(join(folder, 'large'), large);
  writeFileSync(join(folder, 'script'), '', { mode: 0o755 });
  symlinkSync('nowhere', join(folder, 'link'));
  return folder;
}

test('the first commit holds what `git add` would commit, in one pack that is kept', async () => {
  const large = randomBytes(3 * 2 ** 20);
  const [ours, plain] = [awkwardFiles(large), awkwardFiles(large)];
  await initRepository(ours);
  gitIn(plain, 'init', '--quiet');
  gitIn(plain, '-c', 'core.safecrlf=false', 'add', '--all');

  expect(gitIn(ours, 'rev-parse', 'HEAD^{tree}')).toBe(gitIn(plain, 'write-tree'));
  expect(gitIn(ours, 'status', '--porcelain') + gitIn(ours, 'fsck', '--no-dangling', '--no-progress')).toBe('');
  expect(readdirSync(join(ours, '.git/objects/pack')).sort()).toEqual(
    expect.arrayContaining(['pack-start.idx', 'pack-start.keep', 'pack-start.pack']),
  );
  // Only the commit, the two folders, the link, and the file that git converts.
  expect(gitIn(ours, 'count-objects')).toMatch(/^5 objects/);
});

test('an empty workspace gets a commit too', async () => {
  const folder = scratch();
  await initRepository(folder);
  expect(gitIn(folder, 'log', '--format=%s')).toBe('Start\n');
});
