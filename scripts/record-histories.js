// Records the workflow histories that workflows/replay.integration.test.ts replays. Run it only when a change is
// meant to break the runs that are in flight on a fleet.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { execa } from 'execa';
import { ensureTemporal } from '../dist/engine/temporal/install.js';
import { startServer } from '../dist/engine/temporal/server.js';

const inPackage = (path) => join(import.meta.dirname, '..', path);
const folder = mkdtempSync(join(tmpdir(), 'pawl-histories-'));
const program = await ensureTemporal();
const { address, namespace, died, stop } = await startServer(program);
died.catch(() => undefined);
const pawl = (...args) =>
  execa('node', [inPackage('bin/pawl.js'), ...args, '--temporal', address], {
    env: { TEMPORAL_NAMESPACE: namespace },
    reject: false,
  });
const worker = pawl('worker', '--work', join(folder, 'work'));

const twoRounds =
  'touch $PAWL_ROUND; sh "$PAWL_SNAPSHOT"; [ $PAWL_ROUND = 1 ] || echo x > requirement_patches/words.diff';
const runs = {
  embedded: ['--agent-cmd', twoRounds, '--rounds', '2'],
  fleet: ['--agent', 'oracle', '--store', join(folder, 'store')],
  dynamic: ['--agent', 'oracle', '--loop', 'dynamic', '--route', 'dag'],
  error: ['--agent-cmd', 'exit 1'],
};
mkdirSync(inPackage('workflows/histories'), { recursive: true });
for (const [name, flags] of Object.entries(runs)) {
  await pawl('run', inPackage('examples/starter'), '--out', join(folder, name), ...flags);
  const run = `pawl-${JSON.parse(readFileSync(join(folder, name, 'run.json'), 'utf8')).id}`;
  for (const [kind, workflowId] of Object.entries({ run, trial: `${run}/trials/starter/1` })) {
    const { stdout } = await execa(program, [
      'workflow',
      'show',
      '--address',
      address,
      '-n',
      namespace,
      '-w',
      workflowId,
      '-o',
      'json',
    ]);
    // A stack trace names this machine's folders, and replay has no use for one.
    const history = JSON.stringify(JSON.parse(stdout), (key, value) => (key === 'stackTrace' ? undefined : value));
    writeFileSync(inPackage(`workflows/histories/${name}-${kind}.json.gz`), gzipSync(history));
  }
}
worker.kill('SIGINT');
await worker;
await stop();
rmSync(folder, { recursive: true });
