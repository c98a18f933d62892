import { expect, test } from 'vitest';
import { scratch } from '../../e2e/scratch.js';
import { Blobs } from '../../store/blobs.js';
import { Directory } from '../../store/directory.js';
import { FolderStorage } from '../../store/storage.js';
import { textsOf } from '../../store/texts.js';
import { ownWork, projectOf } from './project-files.js';

function store() {
  const blobs = new Blobs(new FolderStorage(scratch()));
  const tree = (files) => new Directory(scratch(files), blobs).scan();
  return { blobs, tree, read: async (own) => Object.fromEntries(await textsOf(own, blobs)) };
}

test("an agent's work is without build output, and without edits to what binds it", async () => {
  const { blobs, tree, read } = store();
  const base = {
    '.gitignore': '\ufeffdist/\r\n*.log\r\n',
    'dist/kept.js': '1',
    'dist/made.js': '1',
    'plan.md': '[ ]',
    'pkg/.gitignore': '!wanted.log\n/out',
  };
  const wanted = { 'dist/kept.js': '2', 'new.js': '', 'parser/lcov.info': '', 'pkg/wanted.log': '', 'out/a': '' };
  const unwanted = {
    'dist/a.js': '',
    'dist/made.js': '2',
    'secret.env': '',
    'a.log': '',
    'pkg/out/a': '',
    'target/CACHEDIR.TAG': '',
    'target/a': '',
    'agent_tests/a': '',
  };
  const files = await tree({ ...base, ...wanted, ...unwanted, 'plan.md': '[x]', 'accept.yaml': 'all' });
  const work = await ownWork(
    await tree(base),
    files,
    {
      unchangeable: new Set(['plan.md', 'accept.yaml']),
      excludes: '*.env',
      isInstalled: (path) => path === 'dist/made.js',
    },
    blobs,
  );
  expect(await read(work)).toEqual({ ...base, ...wanted });
});

test('the project has what the agents changed, and nothing that Pawl or setup did', async () => {
  const { tree, read } = store();
  const repository = { a: '1', gone: '1', lock: 'committed', 'node_modules/tracked': '1' };
  const prepared = { a: '1', gone: '1', lock: 'rewritten by setup', 'requirements/x.yaml': '' };
  const workspace = { a: '2', b: '1', lock: prepared.lock, 'requirements/x.yaml': '' };
  const project = projectOf(await tree(repository), await tree(prepared), await tree(workspace));
  expect(await read(project)).toEqual({ a: '2', b: '1', lock: 'committed', 'node_modules/tracked': '1' });
});
