import { execFileSync } from 'node:child_process';
import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { renderGuidance } from '../guidance.js';
import { scratch } from '../../../e2e/scratch.js';
import { mostImported } from './imports.js';
import { sampleOf } from './sample.js';
import { staticGuidance } from './static.js';
import { readWorkTree } from './work-tree.js';

const git = (cwd: string, ...args: string[]) => execFileSync('git', args, { cwd, stdio: 'pipe' });

function repository(files) {
  const folder = scratch(files);
  git(folder, 'init');
  return folder;
}

async function survey(folder: string) {
  const tree = await readWorkTree(folder);
  const imported = await mostImported(tree);
  return { imported, text: renderGuidance(await staticGuidance(tree, imported)), sample: sampleOf(tree, imported) };
}

test('static guidance gives the hubs, entry points, commands and conventions', async () => {
  const user = "import { a } from './core.js';\nfunction f() {\n  a();\n}\n";
  const { text } = await survey(
    repository({
      'package.json': JSON.stringify({ bin: { x: './src/go-b.ts' }, main: 'dist/x.js', scripts: { test: 'vitest' } }),
      ...{ 'pnpm-lock.yaml': '', 'src/core.ts': '', 'src/go-a.ts': user, 'src/go-b.ts': user, 'src/go-c.ts': user },
      'test/core.test.ts': "import '../src/core.js';",
    }),
  );
  expect(text.split('\n').filter((line) => line.startsWith('- '))).toEqual([
    '- Source files by folder: `src/` (4), `test/` (1).',
    '- `src/core.ts`, by 3 files.',
    '- `src/go-b.ts`',
    '- Run the tests with `pnpm run test`.',
    '- Tests are in `test/`, such as `test/core.test.ts`.',
    '- Modules use `import`, with `.js` on relative paths.',
    '- Indent with 2 spaces.',
    '- File names are in `kebab-case`.',
  ]);
});

test.each([
  ['p/a.py', { 'p/a.py': '', 'p/json.py': '', 'p/b.py': 'import json\nfrom . import a', 'c.py': 'from p.a import x' }],
  ['a/', { 'go.mod': 'module x/m', 'b.go': 'import "x/m/a"', 'c.go': 'import (\n\t"os"\n\ty "x/m/a"\n)' }],
  ['src/a/mod.rs', { 'src/a/mod.rs': '', 'src/b.rs': 'use crate::a::X;', 'src/c/d.rs': 'use crate::a;' }],
  ['s/o/A.java', { 's/o/A.java': '', 's/B.java': 'import o.A;', 's/C.java': 'import static o.A.f;' }],
  ['a.h', { 'a.h': '', 'a.c': '#include "a.h"', 'x/b.c': '#include "a.h"' }],
  ['a/index.js', { 'a/index.js': '', 'b.js': "require('./a')", 'a/c.js': "require('.')" }],
])('imports of %s are counted', async (path, files) => {
  expect((await survey(repository(files))).imported).toEqual([{ path, importers: 2 }]);
});

test('nothing ignored, secret or behind a link is read, and git runs nothing of the repository', async () => {
  const outside = scratch({ 'a.js': 'HIDDEN', 'package.json': '{"scripts": {"test": "x"}}' });
  const folder = repository({
    ...{ '.gitignore': 'HIDDEN*', 'HIDDEN.js': 'HIDDEN', 'HIDDEN-tracked.js': 'HIDDEN', 'moved/a.js': '' },
    ...{ '.env.js': 'HIDDEN', 'config/secrets.py': 'HIDDEN', 'db.py': 'password = "HIDDEN-1234"', 'ok.js': 'shown' },
  });
  git(folder, 'add', '-f', 'HIDDEN-tracked.js', 'moved');
  git(folder, 'config', 'core.fsmonitor', `touch ${outside}/ran #`);
  execFileSync('rm', ['-r', join(folder, 'moved')]);
  symlinkSync(outside, join(folder, 'moved'));
  for (const name of ['a.js', 'package.json']) symlinkSync(join(outside, name), join(folder, name));

  const { text, sample } = await survey(folder);
  expect(sample).toEqual({ listing: 'db.py\nok.js', excerpts: [{ path: 'ok.js', text: 'shown' }] });
  expect(text).not.toContain('npm');
  expect(existsSync(join(outside, 'ran'))).toBe(false);
});

test('a folder that is missing, outside git or without code is refused', async () => {
  await expect(readWorkTree(join(scratch(), 'gone'))).rejects.toThrow(/gone: there is no such folder/);
  await expect(readWorkTree(scratch({ 'a.js': '' }))).rejects.toThrow(/git init/);
  await expect(readWorkTree(repository({ README: '' }))).rejects.toThrow(/no source file/);
});
