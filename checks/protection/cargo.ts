import { nodeAt } from '../../store/tree.js';
import type { LanguageRules } from './ecosystem.js';
import { foldersAbove } from './paths.js';
import { overruleDoctests, overruleInlineTests } from './rust-tests.js';
import { settingsIn, TOML_FORMAT, type Key, type SettingsTable } from './settings.js';

const TARGET_SETTINGS = ['test', 'doctest', 'harness'];

export const cargoRules: LanguageRules = {
  runnerFiles: ['**/.cargo/config', '**/.cargo/config.toml', '**/.config/nextest.toml'],
  isTest: (path, { snapshot }) =>
    path.endsWith('.rs') &&
    foldersAbove(path).some((folder) => path.startsWith(`${folder}tests/`) && nodeAt(snapshot, `${folder}Cargo.toml`)),
  sharedFiles: [
    {
      path: /(^|\/)Cargo\.toml$/,
      overrule: settingsIn(TOML_FORMAT, (own) => [
        ['test'],
        ['package', 'autotests'],
        ['profile', 'test'],
        ...TARGET_SETTINGS.map((name) => ['lib', name]),
        ...targetKeys(own, 'bin', TARGET_SETTINGS),
        ...targetKeys(own, 'example', ['test']),
        ...targetKeys(own, 'bench', ['test']),
      ]),
    },
    {
      path: /\.rs$/,
      holdsTests: true,
      overrule: (versions) => overruleDoctests({ ...versions, own: overruleInlineTests(versions) }),
    },
  ],
};

function targetKeys(manifest: SettingsTable, kind: string, settings: string[]): Key[] {
  const targets = manifest[kind];
  return Array.isArray(targets) ? targets.flatMap((_, index) => settings.map((name) => [kind, index, name])) : [];
}
