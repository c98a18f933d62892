import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { InputError } from '../../../dags/input-error.js';
import { scratch } from '../../../e2e/scratch.js';
import { loadTask } from '../../../tasks/load.js';
import { parseConfig } from './config.js';
import { withoutCanary } from './files.js';
import { fillVariables } from './variables.js';
import { FORMATS } from '../../../engine/formats.js';

const SEEDED = { seed: 1, numRuns: 300 };
const FILES = { 'instruction.md': 'Do it.\n', 'environment/Dockerfile': 'FROM x\n', 'tests/test.sh': 'true\n' };
const folderOf = (toml: string, files = {}) => scratch({ ...FILES, 'task.toml': toml, ...files });
const load = (toml: string, files = {}) => loadTask(folderOf(toml, files), FORMATS);

test('a Terminal-Bench 2 task is one unit, and reads the same with a BOM and CRLF', async () => {
  const toml = `version = "1.0"
[metadata]\ncategory = "games"\ntags = ["chess"]\nauthor_name = "A"
[verifier]\ntimeout_sec = 900.0
[agent]\ntimeout_sec = 1.5
[environment]\nbuild_timeout_sec = 600.0\ndocker_image = "a/b:1"\ncpus = 1\nmemory = "2G"\nstorage = "10G"\ngpus = 0\n`;
  const windows = (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
  const instruction = '<!-- canary GUID 1 -->\n\nDo it.\n';
  for (const save of [String, windows]) {
    expect(await load(save(toml), { 'instruction.md': save(instruction) })).toMatchObject({
      format: 'harbor',
      image: 'a/b:1',
      dockerfile: null,
      category: 'games',
      tags: ['chess'],
      agentTimeMs: 1500,
      testTimeoutMs: 900_000,
      container: { resources: { cpus: 1, memoryMb: 2048 } },
      units: [{ id: 'task', requirement: 'Do it.\n' }],
      harbor: { startup: { online: true, files: null }, steps: [{ verifier: { online: true, tests: ['tests'] } }] },
      warnings: [],
    });
  }
});

test("a phase has its own allowlist, or else the environment's", async () => {
  const listing = (host: string) => `network_mode = "allowlist"\nallowed_hosts = ["${host}"]\n`;
  const { harbor } = await load(`[environment]\n${listing('*.a.example')}[verifier]\n${listing('b.example')}`);
  expect(harbor.steps).toMatchObject([
    {
      agent: { online: false, allowHosts: ['*.a.example:*'] },
      verifier: { online: false, allowHosts: ['b.example:*'] },
    },
  ]);
});

test('steps are a chain, and inherit as they do in Harbor', async () => {
  const toml = `[agent]\ntimeout_sec = 10\nuser = 7
[verifier]\ntimeout_sec = 5\nnetwork_mode = "public"\nenv = { A = "1", B = "1" }
[environment]\nallow_internet = false
[[steps]]\nname = "one"\nmin_reward = 0.5
[[steps]]\nname = "the end"\nagent.timeout_sec = 20\nverifier = { env = { B = "2" }, network_mode = "no-network" }`;
  const files = { 'steps/one/instruction.md': '1', 'steps/the end/instruction.md': '2', 'steps/one/tests/data': '' };
  const { units, harbor, agentTimeMs } = await load(toml, files);

  expect(units).toMatchObject([
    { id: 'one', needs: [] },
    { id: 'step:2', title: 'the end', needs: ['one'] },
  ]);
  expect(agentTimeMs).toBe(30_000);
  expect(harbor.steps).toMatchObject([
    {
      agent: { user: '7', online: false },
      verifier: { online: true, timeoutMs: 600_000, tests: ['tests', 'steps/one/tests'] },
      minRewards: { reward: 0.5 },
    },
    { agent: { user: '7' }, verifier: { online: false, env: { A: '1', B: '2' }, tests: ['tests'] } },
  ]);
});

test('a compose file gives the services, and its main service the container', async () => {
  const compose = 'services:\n  main:\n    environment: [A=1]\n  db:\n    image: postgres\n';
  expect(await load('', { 'environment/docker-compose.yaml': compose })).toMatchObject({
    services: { db: { image: 'postgres' } },
    container: { env: { A: '1' } },
    dockerfile: { path: expect.stringMatching(/environment\/Dockerfile$/) },
  });
});

test.for([
  ['[environment]\ngpus = 1', /task\.toml: environment\.gpus: .*GPUs/],
  ['[environment]\nos = "Windows"', /environment\.os: .*Windows/],
  ['[[environment.mcp_servers]]\nname = "a"', /environment\.mcp_servers: .*MCP/],
  ['[agent]\nnetwork_mode = "allowlist"\nallowed_hosts = ["10.0.0.0/8"]', /agent\.allowed_hosts\[0\]: .*no range/],
  ['[agent]\nallowed_hosts = ["a.example"]', /: agent\.allowed_hosts: it needs network_mode = "allowlist"/],
  [
    '[[steps]]\nname = "a"\n[steps.verifier]\nallowed_hosts = ["a.example"]',
    /: steps\[0\]\.verifier\.allowed_hosts: it needs/,
  ],
  ['[agent]\ntimeout_sec = "soon"', /agent\.timeout_sec: expected a number/],
  ['[environment]\nmemory = "1G"\nmemory_mb = 5', /environment\.memory: it differs/],
  ['[[steps]]\nname = "../a"', /steps\[0\]\.name: expected the name of one folder/],
  ['[[steps]]\nname = "a"\n[[steps]]\nname = "A"', /steps\[1\]\.name: an earlier step/],
  ['[[steps]]\nname = "a"', /steps\/a\/instruction\.md: missing/],
  ['[agent]\ntimeout_sec =', /task\.toml:2:\d+: not valid TOML/],
])('%j is refused', async ([toml, message]) => {
  await expect(load(toml)).rejects.toThrow(message);
});

test('an unknown key is a warning', async () => {
  expect((await load('[agent]\ntimeout = 5')).warnings).toEqual([expect.stringMatching(/agent\.timeout: unknown/)]);
});

test.for(['solution', 'tests/data', 'environment/data'])('a link out of the task at %s is refused', async (path) => {
  const folder = folderOf('');
  symlinkSync(scratch(), join(folder, path));
  await expect(loadTask(folder, FORMATS)).rejects.toThrow(/symbolic link/);
});

test('a variable is what the user passed, or its default, and never what the host has', () => {
  const variables = { A: '${GIVEN}', B: '${PATH:-none}', C: 'in ${GIVEN}' };
  expect(fillVariables(variables, { GIVEN: '' })).toEqual({ A: '', B: 'none', C: 'in ${GIVEN}' });
  expect(() => fillVariables({ A: '${PATH}' }, {})).toThrow('--env PATH');
});

test('any TOML is read, or refused with the name of its file', () => {
  const key = fc.constantFrom(...'agent environment verifier steps name env memory user artifacts source x'.split(' '));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(fc.string(), fc.double(), fc.boolean()),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(key, tie('value'), { maxKeys: 2 }),
    ),
  }));
  const outcomeOf = (text: string) => {
    try {
      return parseConfig(text, 'task.toml').path;
    } catch (error) {
      return error instanceof InputError ? error.message : error;
    }
  };
  const texts = fc.oneof(fc.string(), fc.dictionary(key, value, { maxKeys: 2 }).map(stringify));
  fc.assert(
    fc.property(texts, (text) => void expect(outcomeOf(text)).toMatch(/^task\.toml/)),
    SEEDED,
  );
});

test('only the canary lines at the top are taken from an instruction', () => {
  const canaries = fc.array(fc.constantFrom('# A CANARY\n', ' <!-- canary --> \n'));
  fc.assert(
    fc.property(canaries, fc.string(), (lines, rest) => {
      const body = `  Go. ${rest}\n# canary\n`;
      expect(withoutCanary(`${lines.join('')}\n${body}`)).toBe(body);
    }),
    SEEDED,
  );
});
