/** What each top-level folder may import, beside itself. docs/architecture.md explains why. */
const rooms = {
  dags: [],
  store: [],
  traces: ['dags', 'store'],
  sandbox: ['store'],
  tasks: ['dags', 'store'],
  agents: ['dags', 'tasks', 'sandbox'],
  checks: ['dags', 'store', 'tasks', 'sandbox', 'agents/model'],
  activities: ['dags', 'store', 'traces', 'sandbox', 'tasks', 'agents', 'checks'],
  workflows: ['dags'],
  report: ['dags', 'store', 'traces'],
};
const tests = '\\.test\\.ts$';

module.exports = {
  forbidden: [
    ...Object.entries(rooms).map(([room, allowed]) => ({
      name: `${room}-imports`,
      severity: 'error',
      from: { path: `^${room}/`, pathNot: tests },
      to: {
        pathNot: ['node_modules/', `^(${[room, ...allowed].join('|')})/`],
        dependencyTypesNot: room === 'workflows' ? ['core', 'type-only'] : ['core'],
      },
    })),
    {
      name: 'no-io-in-pure-code',
      severity: 'error',
      from: { path: '^(dags|workflows)/', pathNot: tests },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'the-library-is-the-top',
      severity: 'error',
      from: { path: '^cli/' },
      to: { path: '^library/' },
    },
    {
      name: 'an-installed-package-has-no-dev-dependencies',
      severity: 'error',
      from: {
        path: `^(${[...Object.keys(rooms), 'cli', 'library'].join('|')})/.*\\.ts$`,
        pathNot: [tests, '^report/page/'],
      },
      to: { dependencyTypes: ['npm-dev', 'npm-no-pkg'], dependencyTypesNot: ['type-only', 'npm'] },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '^(dist|runs|examples)/' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
