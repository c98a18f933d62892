import type { Ecosystem } from './ecosystem.js';
import { foldersWith, textOf } from './files.js';

const TEST = 'cargo test --workspace --offline';

export const cargo: Ecosystem = {
  marker: /^Cargo\.toml$/,
  testFiles: ['**/src/**/tests.rs', '*.snap'],
  manifests: ['Cargo.toml', 'Cargo.lock'],
  // Any source file may hold tests.
  hasTests: ({ paths }) => paths.some((path) => path.endsWith('.rs')),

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
