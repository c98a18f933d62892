import { foldPythonName } from '../../names.js';
import { stringsIn, tableAt } from './files.js';

type Table = Record<string, unknown>;

const TEST_GROUP = /^(?:unit[-_]?)?(?:tests?|testing)$/i;
const DEVELOPMENT_GROUP = /^(?:dev|develop|development)$/i;
const REQUIREMENTS_FILE = /^(?:(tests?)\/)?(?:([a-z]+)[-_])?requirements(?:[-_./]([a-z]+))?\.txt$/;

/** Those for tests; failing that, those for development, which tend to bring many tools that tests do not need. */
function forTests<Item>(items: Item[], nameOf: (item: Item) => string): Item[] {
  const named = (pattern: RegExp): Item[] => items.filter((item) => pattern.test(nameOf(item)));
  return named(TEST_GROUP).length > 0 ? named(TEST_GROUP) : named(DEVELOPMENT_GROUP);
}

const testKeys = (table: Table): string[] => forTests(Object.keys(table), (key) => key);

/**
 * The groups that tests need. Failing the usual names, those that hold pytest. With a lock file the development
 * groups count too, since uv and Poetry install them unasked and the tests may rely on that.
 */
function groupKeys(groups: Table, isLocked: boolean): string[] {
  const names = Object.keys(groups);
  const usual = [...testKeys(groups), ...names.filter((name) => isLocked && DEVELOPMENT_GROUP.test(name))];
  const hasPytest = (name: string): boolean => /"pytest\b/.test(JSON.stringify(groups[name]));
  return [...new Set(usual.some(hasPytest) ? usual : [...usual, ...names.filter(hasPytest).slice(0, 1)])];
}

export function requirementsFiles(paths: readonly string[]): string[] {
  const purposeOf = (path: string): string => REQUIREMENTS_FILE.exec(path)?.slice(1).find(Boolean) ?? '';
  const files = paths.filter((path) => REQUIREMENTS_FILE.test(path));
  return [...files.filter((path) => /^(?:|base)$/.test(purposeOf(path))), ...forTests(files, purposeOf)];
}

/** `legacy` is the text of setup.py and setup.cfg. pip only warns of an extra that does not exist. */
export function testExtras(pyproject: Table, legacy: string): string[] {
  const guessed = /extras_require/.test(legacy) ? [...legacy.matchAll(/(\w+)['"]?[ \t]*[:=]/g)] : [];
  return testKeys({
    ...Object.fromEntries(guessed.map(([, name = '']) => [name, true])),
    ...tableAt(pyproject, 'project', 'optional-dependencies'),
    ...tableAt(pyproject, 'tool', 'poetry', 'extras'),
  });
}

/** What the project needs, for when it cannot be installed as a package. */
export function ownRequirements(pyproject: Table): string[] {
  const extras = tableAt(pyproject, 'project', 'optional-dependencies');
  return [
    ...stringsIn(tableAt(pyproject, 'project').dependencies),
    ...testKeys(extras).flatMap((name) => stringsIn(extras[name])),
    ...fromPoetry(tableAt(pyproject, 'tool', 'poetry', 'dependencies')),
  ];
}

/** What the tests need beside any extras. Groups are spelt out, since only a recent pip has `--group`. */
export function groupRequirements(pyproject: Table, legacy: string, isLocked: boolean): string[] {
  const groups = tableAt(pyproject, 'dependency-groups');
  const seen = new Set<string>();
  const expand = (name: unknown): string[] => {
    if (typeof name !== 'string' || seen.has(foldPythonName(name))) return [];
    seen.add(foldPythonName(name));
    const group = Object.entries(groups).find(([key]) => foldPythonName(key) === foldPythonName(name))?.[1];
    const items: unknown[] = Array.isArray(group) ? group : [];
    return items.flatMap((item) => (typeof item === 'string' ? item : expand(tableAt(item)['include-group'])));
  };
  const tool = (...keys: string[]): Table => tableAt(pyproject, 'tool', ...keys);
  const testsRequire = /tests_require\s*=\s*\[([^[\]]*)\]/.exec(legacy)?.[1] ?? '';
  return [
    ...[...groupKeys(groups, isLocked), ...stringsIn(tool('uv')['default-groups'])].flatMap(expand),
    ...groupKeys(tool('poetry', 'group'), isLocked).flatMap((name) =>
      fromPoetry(tool('poetry', 'group', name, 'dependencies')),
    ),
    ...fromPoetry(tool('poetry', 'dev-dependencies')),
    ...stringsIn(tool('uv')['dev-dependencies']),
    ...[...testsRequire.matchAll(/(['"])(.+?)\1/g)].map(([, , requirement = '']) => requirement),
  ];
}

function fromPoetry(dependencies: Table): string[] {
  return Object.entries(dependencies)
    .filter(([name]) => name !== 'python')
    .map(([name, value]) => {
      const version = typeof value === 'string' ? value : tableAt(value).version;
      const { extras, markers, python } = tableAt(value);
      const [, sign, release] = /^([<>]=?) *(\d+\.\d+)$/.exec(typeof python === 'string' ? python : '') ?? [];
      const conditions = stringsIn([markers, sign && `python_version ${sign} "${release}"`]);
      return [
        name,
        stringsIn(extras).length > 0 ? `[${stringsIn(extras).join(',')}]` : '',
        typeof version === 'string' ? pipRange(version) : '',
        conditions.length > 0 ? `; ${conditions.map((condition) => `(${condition})`).join(' and ')}` : '',
      ].join('');
    });
}

/** `^1.2` is `>=1.2,==1.*` to pip. */
function pipRange(range: string): string {
  if (/^\d[\w.*]*$/.test(range)) return `==${range}`;
  if (/^(?:[<>]|[=!~]=)[^|]*$/.test(range)) return range;
  const fixed = (/^\^((?:0\.)?\d+)[\d.]*$/.exec(range) ?? /^~(\d+(?:\.\d+)?)[\d.]*$/.exec(range))?.[1];
  return fixed ? `>=${range.slice(1)},==${fixed}.*` : '';
}
