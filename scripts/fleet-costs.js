// Measures what one worker asks of Temporal and S3, for docs/running/fleets.md. Linux only.
// Usage: AWS_ENDPOINT_URL=http://127.0.0.1:8333 node scripts/fleet-costs.js s3://bucket/prefix
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client, Connection } from '@temporalio/client';
import { execa } from 'execa';
import { workflowIdOf } from '../dist/engine/folders/run-file.js';
import { ensureTemporal } from '../dist/engine/temporal/install.js';
import { startServer } from '../dist/engine/temporal/server.js';

const PAWL = join(import.meta.dirname, '../bin/pawl.js');
const CALL = `curl -s $OPENAI_BASE_URL/chat/completions -H "authorization: Bearer $OPENAI_API_KEY" -d '{"model":"gpt-4o"}'`;
const CHANGE = 'head -c 7500 /dev/urandom | base64 -w0 > src/file; git add -A; git commit -qm step';
const ANSWER = {
  model: 'gpt-4o',
  choices: [{ message: { role: 'assistant', content: 'Done.' }, finish_reason: 'stop' }],
  usage: { prompt_tokens: 1000, completion_tokens: 100 },
};
const repeat = (times, script) => `for n in $(seq ${times}); do ${script}; done`;
const CASES = [
  ['nothing', 1, 'true'],
  ['30 checkpoints', 1, repeat(30, CHANGE)],
  ['30 model calls', 1, repeat(30, `${CALL}; sleep 0.5`)],
  ['30 trials that sleep for 45 s', 30, 'sleep 45'],
];

async function serve(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1').unref();
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

let counts = {};
const count = (name, more = 1) => (counts[name] = (counts[name] ?? 0) + more);

function countingProxy(incoming, outgoing) {
  const { url, method, headers } = incoming;
  count(`S3 ${method}`);
  count('S3 bytes written', Number(headers['content-length'] ?? 0));
  const forwarded = request(process.env.AWS_ENDPOINT_URL + url, { method, headers }, (answer) =>
    answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
  );
  incoming.pipe(forwarded.on('error', () => outgoing.destroy()));
}

async function countHistories(client, runId) {
  for await (const execution of client.workflow.list({ query: `WorkflowId STARTS_WITH "${runId}"` })) {
    const { events } = await client.workflow.getHandle(execution.workflowId, execution.runId).fetchHistory();
    count('history events', events.length);
    count('history bytes', Number(execution.historySize));
    count('activities', events.filter((event) => event.activityTaskScheduledEventAttributes).length);
  }
}

const folder = mkdtempSync(join(tmpdir(), 'pawl-costs-'));
const task = join(folder, 'task');
for (const part of ['base/src', 'hidden']) mkdirSync(join(task, part), { recursive: true });
writeFileSync(join(task, 'base/src/file'), '');
writeFileSync(join(task, 'hidden/check.sh'), 'echo 1..1; echo not ok 1 - never; exit 1');
writeFileSync(join(task, 'pawl.yaml'), 'instruction: Work.\ntest: sh check.sh\nunits: { a: { requirement: Make a. } }');

const temporal = await startServer(await ensureTemporal());
const connection = await Connection.connect({ address: temporal.address });
const client = new Client({ connection, namespace: temporal.namespace });
const env = { TEMPORAL_NAMESPACE: temporal.namespace, OPENAI_API_KEY: 'scripted' };
env.OPENAI_BASE_URL = await serve((_, response) =>
  response.setHeader('content-type', 'application/json').end(JSON.stringify(ANSWER)),
);
const worker = execa('node', [PAWL, 'worker', '--temporal', temporal.address, '--slots', '30', '--work', folder], {
  env: { ...env, AWS_ENDPOINT_URL: await serve(countingProxy) },
  reject: false,
});
const workerMiB = () => Math.round(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${worker.pid}/status`, 'utf8'))[1] / 1024);

try {
  for (const [name, trials, script] of CASES) {
    const out = join(folder, name);
    const size = ['--attempts', `${trials}`, '--concurrency', `${trials}`, '--rounds', '1'];
    const fleet = ['--temporal', temporal.address, '--store', process.argv[2]];
    counts = {};
    await execa('node', [PAWL, 'run', task, '--agent-cmd', script, '--out', out, ...size, ...fleet], { env });
    await countHistories(client, workflowIdOf(JSON.parse(readFileSync(join(out, 'run.json'), 'utf8'))));
    console.log(name, { ...counts, "worker's peak MiB": workerMiB() });
  }
} finally {
  worker.kill('SIGINT');
  await worker;
  await connection.close();
  await temporal.stop();
  rmSync(folder, { recursive: true, force: true });
}
