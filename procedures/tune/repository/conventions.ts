import { posix } from 'node:path';
import { occurrences } from '../../../dags/collections.js';
import { isTest, type WorkTree } from './work-tree.js';

/** How much of the code must agree for a habit to be called a convention. */
const AGREEMENT = 0.8;
const FEWEST_FILES = 3;
const STYLE_SETTINGS =
  /^(?:\.editorconfig|\.eslintrc.*|eslint\.config\..+|\.prettierrc.*|prettier\.config\..+|biome\.jsonc?|\.?ruff\.toml|\.flake8|\.?rustfmt\.toml|\.golangci\.ya?ml|\.clang-format|\.rubocop\.yml|\.pre-commit-config\.yaml)$/;
const OWN_ADVICE = /^(?:\.github\/)?CONTRIBUTING(?:\.\w+)?$/;
const TEST_NAME = /^test_|[._-](?:test|spec)(?=\.\w+$)|Tests?(?=\.\w+$)/;

export function conventionBullets({ paths, sources }: WorkTree): string[] {
  const code = [...sources].filter(([path]) => !isTest(path));
  const scripts = code.filter(([path]) => /\.[cm]?[jt]sx?$/.test(path)).map(([, text]) => text);
  const indent = prevailing(code.map(([, text]) => indentOf(text)));
  const modules = prevailing(scripts.map(moduleStyleOf));
  const naming = prevailing(code.map(([path]) => namingOf(posix.basename(path).split('.')[0]!)));
  const settings = paths.filter((path) => STYLE_SETTINGS.test(path)).slice(0, 4);
  const advice = paths.find((path) => OWN_ADVICE.test(path));
  return [
    testPlace([...sources.keys()].filter(isTest)),
    modules && `Modules use ${modules}.`,
    indent && `Indent with ${indent}.`,
    naming && `File names are in \`${naming}\`.`,
    settings.length > 0 && `Style is set in ${settings.map((path) => `\`${path}\``).join(', ')}.`,
    advice && `The project's own rules are in \`${advice}\`.`,
  ].filter((bullet) => typeof bullet === 'string');
}

/** Each value with how often it occurs, the commonest first. */
export function tally(values: readonly string[]): [value: string, count: number][] {
  return occurrences(values).sort((a, b) => b[1] - a[1]);
}

function prevailing(values: readonly (string | undefined)[], fewest = FEWEST_FILES): string | undefined {
  const known = values.filter((value) => value !== undefined);
  const [value, count = 0] = tally(known)[0] ?? [];
  return count >= fewest && count >= AGREEMENT * known.length ? value : undefined;
}

function testPlace(tests: readonly string[]): string | undefined {
  const named = tests.filter((path) => TEST_NAME.test(posix.basename(path)));
  const examples = named.length > 0 ? named : tests;
  const folderOf = (path: string): string => /^(?:.*?\/)??(?:tests?|__tests__|spec)\//.exec(path)?.[0] ?? '';
  const folder = prevailing(examples.map(folderOf), 1);
  const example = examples.find((path) => path.startsWith(folder ?? ''));
  return example && `${folder ? `Tests are in \`${folder}\`, such as` : 'Tests are named like'} \`${example}\`.`;
}

/** By the first line that opens a block. */
function indentOf(text: string): string | undefined {
  const indent = /^\w.*[{:]\r?\n(\t| {2,8})\S/m.exec(text)?.[1];
  return indent && (indent === '\t' ? 'tabs' : `${indent.length} spaces`);
}

function moduleStyleOf(text: string): string | undefined {
  const relative = /^(?:import|export|\}).* from ['"](\.[^'"]*)['"]/m.exec(text)?.[1];
  if (relative) return relative.endsWith('.js') ? '`import`, with `.js` on relative paths' : '`import`';
  return /\brequire\(['"]\./.test(text) ? '`require`' : undefined;
}

function namingOf(stem: string): string | undefined {
  if (/^[a-z\d]+(?:-[a-z\d]+)+$/.test(stem)) return 'kebab-case';
  if (/^[a-z\d]+(?:_[a-z\d]+)+$/.test(stem)) return 'snake_case';
  if (/^[a-z\d]+[A-Z]/.test(stem)) return 'camelCase';
  return /^[A-Z][a-z]/.test(stem) ? 'PascalCase' : undefined;
}
