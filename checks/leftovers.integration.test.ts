import { expect, test } from 'vitest';
import { needs, needsBubblewrap } from '../e2e/needs.js';
import { openSandbox } from '../e2e/open-sandbox.js';
import { bubblewrap } from '../sandbox/bubblewrap.js';
import { fingerprint } from './leftovers.js';

test('each command that writes through a mapping counts as leaving something', async (context) => {
  needsBubblewrap(context);
  needs(context, 'python3');
  const { sandbox, spec, run } = await openSandbox(bubblewrap, {});
  await run('echo 0 > data');
  const seen = new Set([await fingerprint(sandbox, spec.folder, [])]);
  for (const byte of [1, 2]) {
    const write = `import mmap, os; mmap.mmap(os.open("data", os.O_RDWR), 0)[0] = ${byte}`;
    expect(await run(`python3 -c '${write}'`)).toEqual({ exitCode: 0, output: '' });
    seen.add(await fingerprint(sandbox, spec.folder, []));
  }
  expect(seen.size).toBe(3);
});
