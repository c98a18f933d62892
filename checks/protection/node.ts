import { posix } from 'node:path';
import { blockEnd, withoutLiterals } from './code-text.js';
import type { LanguageRules, Repair, SnapshotView } from './ecosystem.js';
import { JSON_FORMAT, settingsIn, settingAt, type Key, type SettingsTable } from './settings.js';

const RUNNERS = ['tape', 'tap', 'mocha', 'jest', 'vitest', 'ava'];
const RUNS_TESTS = new RegExp(String.raw`\b(${RUNNERS.join('|')})\b|--test\b`);
const CODE = /\.[cm]?[jt]sx?$/;
const TEST_NAME = /(^|\/)(test|__tests__)\/|(^|\/)(test(-[^/]*)?|spec|[^/]*([._-]test|\.spec))\.\w+$/;
const VITE_CONFIG = /(^|\/)vite\.config\.[cm]?[jt]s$/;
/** A build may check the types of its Vite config. */
const UNCHECKED = '// @ts-nocheck\n';

export const nodeRules: LanguageRules = {
  runnerFiles: [
    ...['.npmrc', '.mocharc*', 'mocha.opts', '.taprc', 'ava.config.*', 'node.config.json'],
    ...['jest.config.*', 'jest.setup.*', 'setupTests.*'],
    ...['config', 'workspace', 'projects', 'setup'].map((kind) => `vitest.${kind}.*`),
    ...[...RUNNERS, 'node'].flatMap((name) => [`**/node_modules/${name}`, `**/node_modules/.bin/${name}`]),
  ],
  isTest: (path) =>
    (CODE.test(path) && TEST_NAME.test(path)) || /(^|\/)(__mocks__|__snapshots__|tap-snapshots)\//.test(path),
  modules: {
    path: CODE,
    plainTestName: /\.(test|spec)\.\w+$/,
    declaresTests:
      /^\s*(describe|it|test|suite)(\.\w+)*\(\s*['"`]|['"](node:test|tape?|ava|vitest|@jest\/globals)['"]/m,
    defines: /\bexports?\b/,
    importsOf: (path, text) =>
      [...text.matchAll(/['"`](\.\.?\/|[@~#]\/?)([^'"`\s]*)['"`]/g)].map(([, lead = '', rest = '']) =>
        moduleName(posix.join(lead.startsWith('.') ? posix.join(posix.dirname(path), lead) : 'src', rest)),
      ),
    nameOf: moduleName,
  },
  sharedFiles: [
    {
      path: /(^|\/)package\.json$/,
      overrule: settingsIn(JSON_FORMAT, (_, start) => [...RUNNERS.map((name) => [name]), ...testScripts(start)]),
    },
  ],
  repairs: [wrapViteConfigs],
};

function moduleName(path: string): string {
  return path.replace(CODE, '').replace(/\/(index)?$/, '');
}

/** If the task gives no test script, the agent's is the only one that `npm test` could run. */
function testScripts(start: SettingsTable): Key[] {
  return Object.entries((settingAt(start, ['scripts']) ?? {}) as Record<string, string>)
    .filter(([name, command]) => /^test\b/.test(name) || RUNS_TESTS.test(command))
    .filter(([, command]) => !command.includes('no test specified'))
    .flatMap(([name]) => [name, `pre${name}`, `post${name}`].map((script) => ['scripts', script]));
}

/** A Vite config is a program, so its `test` setting is replaced when it runs, by a config that imports both versions. */
async function wrapViteConfigs(changed: readonly string[], workspace: SnapshotView): Promise<Repair> {
  const { snapshot, given, goldPaths, commands } = workspace;
  const repair: Repair = { files: new Map(), attempts: [] };
  for (const path of changed.filter((path) => VITE_CONFIG.test(path))) {
    const beside = (name: string): string => posix.join(posix.dirname(path), name);
    const [own, start] = [await workspace.read(snapshot, path), await workspace.read(given, path)];
    if (goldPaths.has(path) && testSetting(await workspace.readGold(path)) !== testSetting(start)) continue;
    const isAttempt = testSetting(own) !== testSetting(start);
    const usesVitest = (commands + (await workspace.read(given, beside('package.json')))).includes('vitest');
    if (!isAttempt && !usesVitest) continue;
    if (isAttempt) repair.attempts.push(path);
    const name = posix.basename(path);
    repair.files.set(beside(`.own.${name}`), UNCHECKED + (own || 'export default {};'));
    repair.files.set(beside(`.task.${name}`), UNCHECKED + (start || 'export default {};'));
    repair.files.set(
      path,
      `${UNCHECKED}import own from './.own.${name}';
import task from './.task.${name}';
const load = (config, env) => (typeof config === 'function' ? config(env) : config);
export default async (env) => ({ ...(await load(own, env)), test: (await load(task, env)).test });
`,
    );
  }
  return repair;
}

function testSetting(config: string): string {
  const code = withoutLiterals(config, /\/\/.*|\/\*[^]*?\*\/|(["'`])(?:\\.|(?!\1)[^\\])*\1/g);
  const at = code.search(/\btest\s*[:=]\s*\{/);
  return at < 0 ? '' : config.slice(at, blockEnd(code, at)).replace(/\s/g, '');
}
