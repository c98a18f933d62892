import { posix } from 'node:path';
import { parse } from 'smol-toml';
import { globTest } from '../../../store/globs.js';
import type { Ecosystem } from './ecosystem.js';
import { foldersWith, isInside, manifestOf, stringsIn, tableAt, textOf } from './files.js';

const TEST = 'cargo test --workspace --offline';
const TEST_OR_DOCTEST = /#\[(?:cfg\(test|(?:\w+::)*\w*test\b)|\/\/[/!] *```/;

export const cargo: Ecosystem = {
  name: 'Cargo',
  languages: ['Rust'],
  marker: /^Cargo\.toml$/,
  testFiles: ['**/src/**/tests.rs', '*.snap'],
  manifests: ['Cargo.toml', 'Cargo.lock'],

  async hasTests(files, folder = '') {
    // Any source file may hold tests. A crate in a folder is often only a fuzzer or a tool, so it must show some.
    for (const path of files.paths.filter((path) => path.endsWith('.rs')))
      if (folder === '' || TEST_OR_DOCTEST.test(await textOf(files, path))) return true;
    return false;
  },

  async includes(files, inner) {
    const root = await manifestOf(files, 'Cargo.toml', parse);
    if (!('workspace' in root) || 'workspace' in (await manifestOf(files, `${inner}/Cargo.toml`, parse))) return false;
    const folders = (key: string): string[] =>
      stringsIn(tableAt(root, 'workspace')[key]).map((path) => posix.join(path, '.').replace(/\/$/, ''));
    const manifest = `${inner}/Cargo.toml`;
    if (globTest(folders('members').map((glob) => `/${glob}/Cargo.toml`))(manifest, false)) return true;
    // Any other crate is a member by being a dependency, or Cargo refuses to build it.
    return !folders('exclude').some((folder) => isInside(manifest, folder));
  },

  async recipe(files) {
    const folders = foldersWith(files, cargo.marker);
    const manifests = await Promise.all(folders.map((folder) => textOf(files, `${folder && `${folder}/`}Cargo.toml`)));
    return {
      setup: manifests.some((text) => text.includes('dependencies')) ? 'cargo fetch' : null,
      tools: ['cargo'],
      build: `${TEST} --no-run`,
      suites: [{ package: '', command: `${TEST} --no-fail-fast`, reports: [] }],
    };
  },
};
