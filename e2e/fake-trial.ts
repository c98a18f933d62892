import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { TrialContext } from '../activities/trial/context.js';
import { native } from '../formats/native/index.js';
import { makePlaces } from '../sandbox/sandbox.js';
import { contentOf } from '../store/manifests.js';
import { EMPTY_TREE, leavesOf, treeOf } from '../store/tree.js';
import { RunFolder } from '../traces/run-folder.js';
import { scratch } from './scratch.js';

const ADDRESS = 'trials/task/1';

/** A sandbox that runs no command. `agent` stands in for the agent's process, and gives its exit code. */
function fakeProvider(agent) {
  const open = async ({ folder }) => {
    const places = makePlaces(folder);
    const write = (path, text) => {
      mkdirSync(dirname(join(places.workspace, path)), { recursive: true });
      writeFileSync(join(places.workspace, path), text);
    };
    const run = async (_command, options) => agent({ ...options, write });
    return { places, gatewayUrl: null, run, whilePaused: (work) => work(), close: async () => {} };
  };
  return { name: 'fake', isolates: true, open, prepare: async () => ({}), reap: async () => {} };
}

/** A trial at checkpoint 0, with a real store and trace, for unit tests. Its units are `a` and `b`, and `needs` may link them. */
export async function fakeTrial({ files = {}, settings = {}, agent = () => 0, needs = {}, verdicts = [] }) {
  const run = new RunFolder(scratch({}));
  const { blobs, trees } = run.store;
  const trace = run.trace(ADDRESS);
  const record = async (...events) => trace.append((await trace.read()).standing.seq, events);
  const tree = async (files) => {
    const entries = [];
    for (const [name, text] of Object.entries(files))
      entries.push([name, { kind: 'file', mode: 0o644, mtime: 0, blob: await blobs.put(text) }]);
    return treeOf(entries);
  };
  const save = async (files) => trees.save(await tree(files));
  const filesIn = async (hash) => {
    const files = {};
    for (const [path, { blob }] of leavesOf(await trees.load(hash))) files[path] = String(await blobs.get(blob));
    return files;
  };

  const units = ['a', 'b'].map((id) => ({ id, requirement: `Build ${id}.`, needs: needs[id] ?? [], tested: true }));
  const task = { id: 'task', format: 'pawl', instruction: '', category: null, tags: [], units };
  const stored = await blobs.putJson({ ...task, ignore: [], protect: [], services: {}, gold: [], setup: null });
  const limits = { rounds: 0, agentTimeMs: 60_000, roundTimeMs: null, pollMs: 0, recheck: 0 };
  const setup = { agent: 'fake', custom: { command: 'agent' }, model: null, sandbox: 'fake', mounts: [], env: [] };
  const [start, empty] = [await save(files), await trees.save(EMPTY_TREE)];
  await trace.append(0, [
    {
      type: 'started',
      format: 1,
      task: { ...task, stored, digest: stored },
      attempt: 1,
      settings: { loop: 'ralph', ...limits, ...setup, ...settings },
      unclaimed: units.length,
    },
    { type: 'prepared', workspace: start, home: empty },
    { type: 'snapshot', trigger: 'start', tree: start, content: contentOf(await tree(files)) },
    { type: 'checkpoint', checkpoint: 0, parent: null, snapshot: 2, units: verdicts, protectedChanges: [] },
  ]);
  const deps = {
    run,
    sandboxes: [fakeProvider(agent)],
    formats: [native],
    env: {},
    hostEnv: {},
    taskFolders: [],
    runCost: { spent: 0, limit: null },
  };
  return { context: await TrialContext.open(deps, ADDRESS), record, save, filesIn, empty };
}
