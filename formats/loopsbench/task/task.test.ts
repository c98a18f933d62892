import { symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../dags/input-error.js';
import { composeFile, foldersTask, makeDataSet, pullRequestsTask, serviceTask } from '../../../e2e/loopsbench-tasks.js';
import { loadTask } from '../../../tasks/load.js';
import { parseUnitDag } from './unit-dag.js';
import { linkUnits } from './units.js';
import { FORMATS } from '../../../engine/formats.js';

const load = (files) => loadTask(join(makeDataSet({ my_task: files }), 'my_task'), FORMATS);
const testedIn = (task) => task.units.filter(({ tested }) => tested).map(({ id }) => id);
const dag = (nodes, edges = []) => JSON.stringify({ nodes, edges: edges.map(([from, to]) => ({ from, to })) });

test('reads numeric ids, slugs, untested nodes and gold', async () => {
  const task = await load(pullRequestsTask());
  expect(task).toMatchObject({ format: 'loopsbench', image: null, testTimeoutMs: 120_500, warnings: [] });
  expect(task.units).toMatchObject([
    { id: '101', slug: 'lexer', title: 'The lexer', requirement: 'Make lexer.done.', needs: [], tested: true },
    { id: '102', requirement: null, needs: ['101'], tested: false },
    { id: '103', slug: 'parser', needs: ['102'], tested: true },
  ]);
  expect([...task.gold].map(([id, path]) => `${id} ${basename(path)}`)).toEqual(['101 pr_101.diff', '103 103.diff']);
  expect(task.loopsbench.lastUnit).toBe('103');
});

test("reads services, and the tester's own variables and binds", async () => {
  const { services, container, loopsbench } = await load(serviceTask());
  expect(services.web).toMatchObject({ env: { GREETING: 'hello' }, ready: expect.stringContaining('wget') });
  expect([container.env, loopsbench.env]).toEqual([{}, { URL: 'http://web:8000' }]);
  expect(container.testerAssets.map(({ source, target }) => `${source}:${target}`)).toEqual([
    'expected:/expected',
    'tests:/tests',
    'run-tests.sh:/task-assets/run-tests.sh',
    'base:/task-assets/base',
  ]);
  expect(loopsbench.sources[0].path).toBe('/workspace/results.json');
});

test('takes unknown keys, a BOM, CRLF and any letter case', async () => {
  const task = await load(
    foldersTask({
      'task.yaml': undefined,
      'Task.YAML': '\uFEFFInstruction: Go.\r\nnew_key: [1]\r\nMax_Agent_Timeout_Sec: 1.5\r\n',
      'unit_dag.json': '\uFEFF{"Nodes": [{"ID": "Lexer", "Has_Tests": "True"}, "parser"]}',
      'requirements/parser.yaml': 'requirement: not: YAML\n',
    }),
  );
  expect(task).toMatchObject({ instruction: 'Go.', agentTimeMs: 1500, testTimeoutMs: 3_600_000 });
  expect(testedIn(task)).toEqual(['Lexer', 'parser']);
  expect(task.units[1].requirement).toBe('requirement: not: YAML\n');
});

test('with no graph, each requirement is a unit', async () => {
  const { units } = await load(pullRequestsTask({ 'unit_dag.json': undefined }));
  expect(units.map(({ id, needs, tested }) => [id, needs, tested])).toEqual([
    ['101', [], true],
    ['103', [], true],
  ]);
});

test('with no Dockerfile, the image is the published one', async () => {
  const task = await load(foldersTask({ Dockerfile: undefined, 'docker-compose.yaml': undefined }));
  expect(task).toMatchObject({ dockerfile: null, image: 'loopsbench/loopsbench-my-task:latest' });
});

test('a build gets a secret only if the Dockerfile names it', async () => {
  const { dockerfile, warnings } = await load(
    foldersTask({ Dockerfile: 'FROM x\nCOPY . /a\nCOPY \\\n ./tests/ /b\n' }),
  );
  const secrets = dockerfile.secrets.map((path) => basename(path));
  expect(secrets).toEqual(['gold_patches', 'run-tests.sh', 'solution.sh', 'unit_dag.json']);
  expect(warnings).toEqual([expect.stringContaining('it copies tests into the image')]);
});

test.for([
  ['pytest -q /tests', '-rfEpxX'],
  ['pip install pytest \npytest /tests \\\n -rA', undefined],
])('pytest is asked to name its passes only where it would not: %j', async ([script, options]) => {
  expect((await load(foldersTask({ 'run-tests.sh': script }))).loopsbench.env.PYTEST_ADDOPTS).toBe(options);
});

describe('the catch-all unit', () => {
  const topLevel = (name) => ({ 'run-tests.sh': 'pytest -v /tests/all.py', 'tests/all.py': `def ${name}(): pass\n` });

  test('exists when the suite names a test that no folder defines', async () => {
    const { units } = await load(foldersTask(topLevel('test_both')));
    expect(units.at(-1)).toMatchObject({ id: 'other-tests', needs: ['lexer', 'parser'], requirement: null });
  });

  test('does not exist when every test maps, or for a file that the suite does not name', async () => {
    const task = await load(foldersTask({ ...topLevel('test_lexer'), 'tests/unused.py': 'def test_more(): pass\n' }));
    expect(testedIn(task)).toEqual(['lexer', 'parser']);
  });

  test('is the only tested unit when no unit has a folder', async () => {
    const folders = { 'tests/lexer/test_outputs.py': undefined, 'tests/parser/test_outputs.py': undefined };
    expect(testedIn(await load(foldersTask(folders)))).toEqual(['other-tests']);
    expect(testedIn(await load(foldersTask({ ...folders, ...topLevel('test_unit') })))).toEqual(['lexer', 'parser']);
  });
});

test.for([
  [
    {
      'unit_dag.json': dag(
        ['lexer', 'parser'],
        [
          ['lexer', 'parser'],
          ['parser', 'lexer'],
        ],
      ),
    },
    'in a cycle',
  ],
  [{ 'unit_dag.json': dag(['lexer', 'parser'], [['gone', 'parser']]) }, 'edges that name no node'],
  [{ 'tests/lexer/test_outputs.py': undefined }, 'no folder for "lexer"'],
  [{ 'run-tests.sh': 'pip install x\n' }, 'the tester has no network'],
  [{ 'docker-compose.yaml': composeFile({ tester: { command: 'serve' } }) }, 'does not run this'],
])('warns of case %#', async ([files, warning]) => {
  expect((await load(foldersTask(files))).warnings).toEqual([expect.stringContaining(warning)]);
});

test.for([
  [{ 'task.yaml': 'tags: [a]' }, /task.yaml:1:1: instruction: missing/],
  [{ 'task.yaml': 'instruction: x\ndependency_access: {}' }, /:2:1: dependency_access: Pawl has no package gateway/],
  [{ 'task.yaml': 'instruction: x\nresult_sources: [{format: junit}]' }, /unknown format "junit"/],
  [{ 'task.yaml': 'instruction: x\ndocker: {compose_file: ../a.yaml}' }, /leaves the task folder/],
  [{ 'task.yaml': 'instruction: x\nmax_test_timeout_sec: 5m' }, /"5m" is not a number/],
  [{ 'docker-compose.yaml': composeFile({ tester: { privileged: true } }) }, /privileged mode/],
  [{ 'docker-compose.yaml': composeFile({ db: { build: '.' } }) }, /cannot build an extra service/],
  [{ 'unit_dag.json': '{"nodes": [{}]}' }, /nodes\[0\].id is missing/],
  [{ 'run-tests.sh': undefined }, /there is no run-tests.sh/],
])('refuses case %#', async ([files, message]) => {
  await expect(load(foldersTask(files))).rejects.toThrow(message);
});

test('honours a task that turns dependency access off', async () => {
  const task = await load(foldersTask({ 'task.yaml': 'instruction: x\ndependency_access: {mode: disabled}' }));
  expect(task.warnings).toEqual([]);
});

test.for(['gold_patches/more.diff', 'requirements/more.yaml', 'tests/more'])(
  'refuses a link out at %s',
  async (path) => {
    const root = makeDataSet({ task: foldersTask(), outside: { file: '' } });
    symlinkSync(join(root, path.includes('.') ? 'outside/file' : 'outside'), join(root, 'task', path));
    await expect(loadTask(join(root, 'task'), FORMATS)).rejects.toThrow(
      /must lead to something inside the task folder/,
    );
  },
);

test('any JSON is a graph or an InputError', () => {
  const value = fc.jsonValue({ maxDepth: 1 });
  const list = (keys) => fc.array(fc.dictionary(fc.constantFrom(...keys), value), { maxLength: 3 });
  const graph = fc.record({ nodes: fc.oneof(value, list(['id', 'has_tests'])), edges: list(['from', 'to']) });
  const outcomeOf = (data) => {
    try {
      return parseUnitDag('unit_dag.json', data, []);
    } catch (error) {
      return error;
    }
  };
  const property = fc.property(graph, (data) => {
    expect(outcomeOf(data)).toSatisfy((outcome) => outcome instanceof Map || outcome instanceof InputError);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('whatever the names, each requirement gets one unit, ids differ, and the last unit is tested', () => {
  const name = fc.constantFrom('a', 'b', '1', 'pr_1', 'other-tests');
  const names = fc.uniqueArray(name);
  const property = fc.property(names, names, names, name, (ids, slugs, folders, wanted) => {
    const nodes = parseUnitDag(
      '',
      JSON.parse(
        dag(
          ids,
          ids.map((id) => [wanted, id]),
        ),
      ),
      [],
    );
    const requirements = slugs.map((slug) => ({ slug, text: slug, unitNames: [wanted, slug] }));
    const files = { folders: new Map(folders.map((folder) => [folder, []])), hasUnitRunner: false, topLevel: [] };
    const { units, lastUnit } = linkUnits(nodes, requirements, files);
    expect(units.flatMap(({ requirement }) => requirement ?? []).sort()).toEqual(slugs.toSorted());
    expect(new Set(units.map(({ id }) => id)).size).toBe(units.length);
    expect(units.find(({ id }) => id === lastUnit).tested).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
