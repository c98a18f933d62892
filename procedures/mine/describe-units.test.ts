import { expect, test } from 'vitest';
import { describeUnits } from './describe-units.js';

test.for([
  ['Round the deltas', 6, 1],
  ['Round the deltas', 5, 0],
  ['Round the deltas\n\nHalves go up.', 6, 0],
])('the message %j with %i tests gets %i warnings', async ([message, count, expected]) => {
  const warnings = [];
  const history = { hashOf: () => 'abc', repository: { git: async () => `commit abc\n\0${message}\0` } };
  const unit = { commit: 1, required: [], tests: Array.from({ length: count }, (_, at) => `test ${at}`) };
  await describeUnits([unit], { history, client: null, warn: (text) => warnings.push(text) });
  expect(warnings).toHaveLength(expected);
});
