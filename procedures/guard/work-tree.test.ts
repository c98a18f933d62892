import { execSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { repository } from '../../e2e/history.js';
import { scratch, writeFiles } from '../../e2e/scratch.js';
import { WorkTree } from './work-tree.js';

afterEach(() => void vi.unstubAllEnvs());

async function changesIn(path, options = {}) {
  vi.stubEnv('PAWL_CACHE', scratch());
  const workTree = await WorkTree.open(path);
  return workTree.changedFiles((await workTree.commit('HEAD')).tree, (await workTree.snapshot('', options)).tree);
}

test('a snapshot has the files as they are, and changes nothing in the repository', async () => {
  const { path, commit, git } = repository();
  commit('Start', {
    '.gitignore': 'built\n',
    edited: '1',
    gone: '1',
    assumed: '1',
    skipped: '1',
    sparse: '1',
    staged: '1',
  });
  git('update-index', '--assume-unchanged', 'assumed');
  git('update-index', '--skip-worktree', 'skipped', 'sparse');
  writeFiles(path, {
    edited: '2',
    assumed: '2',
    skipped: '2',
    staged: '2',
    'new é': '',
    built: '',
    'node_modules/a': '',
  });
  for (const name of ['gone', 'sparse']) rmSync(join(path, name));
  git('add', 'staged');
  git('init', '-q', 'nested');
  const everything = () => execSync('find . -type f -exec cksum {} + | sort', { cwd: path, encoding: 'utf8' });
  const before = everything();

  expect(await changesIn(path)).toEqual(['assumed', 'edited', 'gone', 'new é', 'skipped', 'staged']);
  expect(await changesIn(path, { staged: true })).toEqual(['staged']);
  expect(everything()).toBe(before);
});

test('before the first commit, every file is new', async () => {
  const { path } = repository();
  expect(await changesIn(writeFiles(path, { a: '' }))).toEqual(['a']);
});
