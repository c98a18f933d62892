/** What each top-level folder may import, beside itself. docs/project/architecture.md explains why. */
const core = ['dags', 'store', 'traces', 'sandbox', 'tasks', 'agents', 'checks'];
const mayImport = {
  dags: [],
  store: [],
  traces: ['dags', 'store'],
  sandbox: ['store'],
  tasks: ['dags', 'store'],
  agents: ['dags', 'tasks', 'sandbox'],
  checks: ['dags', 'store', 'tasks', 'sandbox'],
  activities: core,
  formats: [...core, 'activities'],
  procedures: [...core, 'activities', 'formats'],
  workflows: ['dags'],
  report: ['dags', 'store', 'traces'],
  engine: [...core, 'activities', 'formats', 'procedures', 'workflows', 'report'],
  cli: ['engine'],
};
/** These may also import types from any folder but `cli/`. */
const takeTypes = ['workflows', 'report', 'cli'];
const tests = '\\.test\\.ts$';

module.exports = {
  forbidden: [
    ...Object.entries(mayImport).map(([folder, allowed]) => ({
      name: `${folder}-imports`,
      severity: 'error',
      from: { path: `^${folder}/`, pathNot: tests },
      to: {
        pathNot: ['node_modules/', `^(${[folder, ...allowed].join('|')})/`],
        dependencyTypesNot: takeTypes.includes(folder) ? ['core', 'type-only'] : ['core'],
      },
    })),
    {
      name: 'no-io-in-pure-code',
      severity: 'error',
      from: { path: '^(dags|workflows)/', pathNot: tests },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'nothing-imports-the-command-line',
      severity: 'error',
      from: { pathNot: ['^(cli|bin|e2e)/', tests] },
      to: { path: '^cli/' },
    },
    {
      name: 'an-installed-package-has-no-dev-dependencies',
      severity: 'error',
      from: {
        path: `^(${Object.keys(mayImport).join('|')})/.*\\.ts$`,
        pathNot: [tests, '^report/page/'],
      },
      to: { dependencyTypes: ['npm-dev', 'npm-no-pkg'], dependencyTypesNot: ['type-only', 'npm'] },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '^(dist|runs|examples)/' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
