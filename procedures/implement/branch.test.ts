import { expect, test } from 'vitest';
import { repository } from '../../e2e/history.js';
import { Repository } from '../../tasks/history/repository.js';
import { Branch } from './branch.js';

test('Pawl moves only a branch of its own, that nobody else has moved or checked out', async () => {
  const { path, commit, git } = repository();
  const [first, second, third] = ['1', '2', '3'].map((n) => commit(n));
  const opened = await Repository.open(path);
  git('branch', 'theirs');
  for (const [name, fault] of [
    ['theirs', 'Pawl did not make it'],
    ['theirs/more', 'beside theirs'],
    ['a..b', 'allows no branch'],
  ])
    await expect(new Branch(opened, name).inspect()).rejects.toThrow(fault);

  const own = new Branch(opened, 'own');
  await own.advance([first]);
  expect(await own.inspect()).toEqual({ start: first, isNew: false, commits: [] });
  git('checkout', '-q', 'own');
  await expect(own.advance([first, second])).rejects.toThrow('is checked out');
  git('checkout', '-q', 'main');
  git('branch', '-f', 'own', third);
  await expect(own.advance([first, second])).rejects.toThrow('moved by someone else');
});
