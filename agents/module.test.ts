import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../e2e/scratch.js';
import { loadAgentModule } from './module.js';
import { actsOf } from './stream.js';

const load = (more) =>
  loadAgentModule(join(scratch({ 'mine.mjs': `export default { name: 'mine', launch() {}, ${more} }` }), 'mine.mjs'));

test('a provider that is no function is refused, with the fix', async () => {
  await expect(load(`provider: 'openai'`)).rejects.toThrow(/mine.mjs: `provider` is not a function. Write it as/);
});

test('a reader may return nothing for a line', async () => {
  const { reader } = await load(`reader: () => ({ compact }) => { if (compact) return [{ type: 'compaction' }]; }`);
  expect(actsOf(reader())(Buffer.from('{}\n{"compact": true}\n'))).toEqual([{ type: 'compaction' }]);
});
