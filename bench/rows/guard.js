// What `pawl guard` adds to a project's own test command.
import { join } from 'node:path';
import { execa } from 'execa';
import { median, PAWL, seconds, writeFiles } from '../tools.js';

const MODULES = 1000;
const INSTALLED_FILES = 10_000;
const TRIES = 7;
const INSTALL = `for p in $(seq ${INSTALLED_FILES / 20}); do mkdir -p node_modules/p$p; for f in $(seq 20); do echo $p $f >node_modules/p$p/$f.js; done; done`;

export default async function* (folder) {
  const cwd = join(folder, 'project');
  const run = execa({ cwd, env: { PAWL_CACHE: join(folder, 'cache') } });
  const files = {
    'package.json': '{"scripts": {"test": "node --test"}}',
    '.pawl.yaml': JSON.stringify({ setup: INSTALL }),
  };
  for (let n = 0; n < MODULES; n++) files[`src/${n % 50}/${n}.js`] = `module.exports = ${n};\n`;
  files['all.test.js'] = `for (let n = 0; n < ${MODULES}; n++)
  require('node:test')('module ' + n, () => require('assert').equal(require('./src/' + (n % 50) + '/' + n), n));\n`;
  writeFiles(cwd, files);
  await run`git init -q`;
  await run`git add -A`;
  await run`git -c user.name=Bench -c user.email=bench@example.com commit -qm Start`;

  const guard = async (testRuns) => {
    const { durationMs, stdout } = await run`node ${PAWL} guard --json`;
    const { metrics } = JSON.parse(stdout);
    if (testRuns !== undefined && metrics.testRuns !== testRuns)
      throw new Error(`the tests ran ${metrics.testRuns} times`);
    return durationMs;
  };
  const edit = (n) => writeFiles(cwd, { 'src/0/0.js': `module.exports = 0; // ${n}\n` });
  const times = { clean: [], edited: [], again: [], bare: [] };
  for (let n = 0; n < TRIES; n++) times.clean.push(await guard(0));
  edit('warm');
  await guard();
  for (let n = 0; n < TRIES; n++) {
    edit(n);
    times.edited.push(await guard(1));
    times.again.push(await guard(0));
    times.bare.push((await run`node --test`).durationMs);
  }
  const [clean, edited, again, bare] = Object.values(times).map(median);
  yield {
    work: '`guard` after an edit, with a warm baseline',
    pawl: seconds(edited),
    baseline: `${seconds(bare)}, the test command`,
    result: `${seconds(edited - bare)} more`,
    target: 'at most 2 s',
    met: edited - bare <= 2000,
  };
  yield { work: 'with nothing changed since HEAD', pawl: seconds(clean), target: 'under 0.5 s', met: clean < 500 };
  yield {
    work: 'with nothing changed since its last run',
    pawl: seconds(again),
    target: 'under 0.5 s',
    met: again < 500,
  };
}
