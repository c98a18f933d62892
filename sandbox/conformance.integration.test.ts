import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { needsDocker, TOOLBOX } from '../e2e/docker.js';
import { openSandbox } from '../e2e/open-sandbox.js';
import { needsBubblewrap } from '../e2e/needs.js';
import { processesWith, until } from '../e2e/pawl.js';
import { scratch } from '../e2e/scratch.js';
import { SANDBOXES } from './providers.js';

describe.each(SANDBOXES)('the $name sandbox', (provider) => {
  function open(context, overrides = {}) {
    if (provider.name === 'bubblewrap') needsBubblewrap(context);
    if (provider.name === 'docker') needsDocker(context);
    return openSandbox(provider, { image: TOOLBOX, ...overrides });
  }

  test('runs in the workspace, and gives the exit code and both streams in order', async (context) => {
    const { sandbox, run, onHost } = await open(context);
    const result = await run('pwd; echo two > /dev/stderr; echo "$GIVEN"; echo made > file; exit 3', {
      env: { GIVEN: '$(three)' },
    });
    expect(result).toEqual({ exitCode: 3, output: `${sandbox.places.workspace}\ntwo\n$(three)\n` });
    expect(readFileSync(onHost('file'), 'utf8')).toBe('made\n');
  });

  test('keeps standard error apart on request, and reports a signal as a shell does', async (context) => {
    const { run } = await open(context);
    let errors = '';
    const result = await run('echo out; echo err >&2; kill -9 $$', { onStderr: (chunk) => (errors += chunk) });
    expect({ ...result, errors }).toMatchObject({
      exitCode: 137,
      output: 'out\n',
      errors: expect.stringMatching(/^err\n/),
    });
  });

  test("passes on none of the host's variables, and keeps home and tmp between commands", async (context) => {
    const { run } = await open(context);
    process.env.HOST_SECRET = 'leaked';
    onTestFinished(() => void delete process.env.HOST_SECRET);
    await run('echo one > ~/kept; echo two > "$TMPDIR/kept"');
    expect((await run('cat ~/kept "$TMPDIR/kept"; echo "[$HOST_SECRET]"')).output).toBe('one\ntwo\n[]\n');
  });

  test('leaves no process behind when a command ends or is aborted', async (context) => {
    const { run, onHost } = await open(context);
    await run('(setsid sleep 7001 &); (env -i sleep 7001 &); sleep 0.2');
    expect(await processesWith('sleep 7001')).toEqual([]);

    const stopper = new AbortController();
    const running = run('trap "" TERM; sleep 7001 & touch started; wait', { signal: stopper.signal });
    await until(() => existsSync(onHost('started')));
    stopper.abort();
    expect((await running).exitCode).not.toBe(0);
    expect(await processesWith('sleep 7001')).toEqual([]);
    expect((await run('echo again')).output).toBe('again\n');
  });

  test('aborts a command at any moment of its start, and never the next one', async (context) => {
    const { run } = await open(context);
    for (let ms = 0; ms < (provider.name === 'docker' ? 2 : 30); ms++) {
      const signal = ms === 0 ? AbortSignal.abort() : AbortSignal.timeout(ms);
      expect((await run('exec env -i sleep 7003', { signal })).exitCode).not.toBe(0);
      expect(await run('echo next')).toEqual({ exitCode: 0, output: 'next\n' });
    }
    expect(await processesWith('sleep 7003')).toEqual([]);
  });

  test('holds every process still while paused', async (context) => {
    const { sandbox, run, onHost } = await open(context);
    const running = run('(until [ -e stop ]; do echo >> log; done) & wait');
    const size = () => readFileSync(onHost('log')).length;
    await until(() => existsSync(onHost('log')));
    const [before, after] = await sandbox.whilePaused(async () => [size(), await setTimeout(200).then(size)]);
    expect(after).toBe(before);
    await until(() => size() > after);
    writeFileSync(onHost('stop'), '');
    expect((await running).exitCode).toBe(0);
  });

  test('is reaped by its label', async (context) => {
    const { spec, run, onHost } = await open(context);
    const running = run('touch started; sleep 7002').catch(() => {});
    await until(() => existsSync(onHost('started')));
    await provider.reap(spec.label);
    await running;
    expect(await processesWith('sleep 7002')).toEqual([]);
  });

  test.for([false, true])('reaches the gateway from each command, with network: %s', async (network, context) => {
    const gateway = createHttpServer((request, response) => request.pipe(response));
    const { sandbox, run } = await open(context, {
      network,
      folder: join(scratch(), 'longer-than-a-socket-path-'.repeat(5)),
      onConnection: (connection) => gateway.emit('connection', connection),
      tools: scratch({
        'echo.mjs': `
          const echoes = [...'abcd'].map(async (letter) => {
            const body = letter.repeat(2e6);
            return (await (await fetch(process.argv[2], { method: 'POST', body })).text()) === body;
          });
          console.log(...(await Promise.all(echoes)));`,
      }),
    });
    const echo = `${sandbox.node} ${sandbox.tools}/echo.mjs ${sandbox.gatewayUrl}`;
    const echoed = { exitCode: 0, output: 'true true true true\n' };
    expect([await run(echo), await run(echo)]).toEqual([echoed, echoed]);
  });

  test('holds the gateway back while a command does not read, and tells it when the command is gone', async (context) => {
    let connection;
    let sent = 0;
    const flood = new Readable({ read: () => flood.push(Buffer.alloc(2 ** 16), void (sent += 2 ** 16)) });
    const { sandbox, run } = await open(context, { onConnection: (made) => flood.pipe((connection = made)).resume() });
    const { port } = new URL(sandbox.gatewayUrl);
    const stall = `require('net').connect(${port}, '127.0.0.1').once('readable', () => setTimeout(process.exit, 700))`;
    expect(await run(`${sandbox.node} -e "${stall}"`)).toEqual({ exitCode: 0, output: '' });
    await until(() => connection.destroyed);
    expect(sent).toBeLessThan(2 ** 25);
  });

  if (!provider.isolates) return;

  test('shows mounts read-only, and nothing else of the host', async (context) => {
    const [shown, other] = [scratch({ file: 'seen\n', 'secret/file': '' }), scratch({ file: '' })];
    const { run } = await open(context, { mounts: [shown], hide: [join(shown, 'secret')] });
    expect((await run(`cat ${shown}/file`)).output).toBe('seen\n');
    for (const command of [`touch ${shown}/file`, `cat ${shown}/secret/file`, `cat ${other}/file`]) {
      expect((await run(command)).exitCode, command).not.toBe(0);
    }
  });

  test("cannot reach a server on the host's loopback", async (context) => {
    const { run } = await open(context);
    const server = createServer((socket) => socket.end()).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const connect = `require('net').connect(${server.address().port}, '127.0.0.1').on('error', (error) => console.log(error.code))`;
    expect((await run(`node -e "${connect}"`)).output).toBe('ECONNREFUSED\n');
  });
});
