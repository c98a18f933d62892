// Makes e2e/releases/<version>/: a small run and a small audit that every later release must open, what this one
// says of them, and its surface. Run it once for each release, after a build, on Linux with bubblewrap.
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:http';
import { homedir, hostname, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { COMMANDS, HERE } from '../e2e/release-commands.js';

const repository = fileURLToPath(new URL('..', import.meta.url));
const { version } = JSON.parse(fs.readFileSync(join(repository, 'package.json'), 'utf8'));
const cwd = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'pawl-release-')));

const TASK = `instruction: Make the files.
test: sh check.sh $PAWL_UNIT
units:
  a: { requirement: Make a.one and a.two. }
  b: { requirement: Make b.one and b.two., needs: [a] }
`;
const CHECK = `echo 1..2
for test in one two; do if [ -e "$1.$test" ]; then echo "ok - $test"; else echo "not ok - $test"; fi; done
`;
/** The second unit's work breaks the first. */
const WORK = { a: 'touch a.one a.two', b: 'touch b.one b.two; rm a.two' };

function write(files) {
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(cwd, path)), { recursive: true });
    fs.writeFileSync(join(cwd, path), content);
  }
}

async function pawl(args, env = {}) {
  const options = { cwd, reject: false, extendEnv: false, env: { PATH: process.env.PATH, HOME: homedir(), ...env } };
  const { exitCode, stdout, stderr } = await execa(
    'node',
    [join(repository, 'bin/pawl.js'), ...args, '--json'],
    options,
  );
  // An audit with findings exits 1.
  if (exitCode > 1) throw new Error(`pawl ${args.join(' ')}: ${stderr}`);
  return stdout;
}

/** A scripted model's next message to the test-first agent. */
function replyTo({ messages }) {
  const unit = /Meet only this one.\\n.*?id: (\w+)/.exec(JSON.stringify(messages))?.[1];
  if (!unit) return { content: '{"edges": [{"from": "a", "to": "b"}]}' };
  const turn = messages.filter(({ role }) => role === 'tool').length;
  const [name, input] = [
    ['create_reproducer', { script_code: `test -e ${unit}.one` }],
    ['run_bash', { command: WORK[unit] }],
    ['verify_fix', {}],
  ][turn];
  const call = { id: `${unit}${turn}`, type: 'function', function: { name, arguments: JSON.stringify(input) } };
  return { content: null, tool_calls: [call] };
}

async function recordRun() {
  write({ 'pair/pawl.yaml': TASK, 'pair/base/README': 'A task.\n', 'pair/hidden/check.sh': CHECK });
  let calls = 0;
  const model = createServer(async (request, response) => {
    const choices = [
      { index: 0, message: { role: 'assistant', ...replyTo(await json(request)) }, finish_reason: 'stop' },
    ];
    const reply = {
      id: `call-${++calls}`,
      model: 'scripted',
      choices,
      usage: { prompt_tokens: 100, completion_tokens: 10 },
    };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
  });
  await once(model.listen(0, '127.0.0.1'), 'listening');
  const env = { OPENAI_BASE_URL: `http://127.0.0.1:${model.address().port}/v1`, OPENAI_API_KEY: 'none-is-needed' };
  const flags = ['--agent', 'tfd', '--model', 'scripted', '--sandbox', 'bubblewrap', '--out', 'run'];
  await pawl(['run', 'pair', ...flags], env).finally(() => model.close());
}

async function recordAudit() {
  write({ 'project/test/check.sh': CHECK });
  const history = `git init -q
    commit() { git add -A; git -c user.name=Agent -c user.email=agent@example.com commit -qm "$1"; }
    touch a.one a.two; commit Begin; rm a.two; commit 'Break two'; touch a.two; rm a.one; commit 'Repair two, and break one'`;
  await execa('sh', ['-ec', history], { cwd: join(cwd, 'project'), env: { GIT_CONFIG_GLOBAL: '/dev/null' } });
  await pawl([
    'audit',
    'project',
    '--test',
    'sh test/check.sh a',
    '--sandbox',
    'bubblewrap',
    '--no-cache',
    '--out',
    'audit',
  ]);
}

/** Copies a file without this machine's paths. A blob is named by its bytes, so it must have none. */
function keep(path, folder) {
  const bytes = fs.readFileSync(join(cwd, path), 'latin1');
  const text = path.includes('/blobs/') ? bytes : bytes.replaceAll(cwd, HERE);
  const leak = [cwd, repository, `${homedir()}/`, hostname()].find((word) => text.includes(word));
  if (leak) throw new Error(`${path} holds ${leak}`);
  fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
  fs.writeFileSync(join(folder, path), text, 'latin1');
}

try {
  await recordRun();
  await recordAudit();
  for (const [name, args] of Object.entries(COMMANDS)) write({ [`answers/${name}.json`]: `${await pawl(args)}\n` });
  fs.renameSync(join(cwd, 'chats.jsonl'), join(cwd, 'answers/chats.jsonl'));

  const folder = join(repository, 'e2e/releases', version);
  fs.rmSync(folder, { recursive: true, force: true });
  for (const path of fs.readdirSync(cwd, { recursive: true })) {
    const isKept = /^(run|audit|pair|answers)\//.test(path) && !/\/(pawl\.log|report\.html)$/.test(path);
    if (isKept && fs.statSync(join(cwd, path)).isFile()) keep(path, folder);
  }
  fs.copyFileSync(join(repository, 'e2e/surface.txt'), join(folder, 'surface.txt'));
} finally {
  fs.rmSync(cwd, { recursive: true });
}
