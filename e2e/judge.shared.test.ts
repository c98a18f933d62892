import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { readCriteria } from '../formats/prd/task/criteria.js';
import { scratch } from './scratch.js';

const PLANS = fileURLToPath(new URL('../../shared/data/prdbench', import.meta.url));

test("all of PRDBench's sample criteria load, and no input file's name is taken for text to type", async () => {
  const plans = await Promise.all(readdirSync(PLANS).map((name) => readCriteria(join(PLANS, name), scratch())));
  const cases = plans.flat().flatMap((criterion) => criterion.cases);
  expect(plans.flat()).toHaveLength(303);
  expect(cases).toHaveLength(317);
  expect(cases.filter(({ missingInput }) => missingInput)).toHaveLength(110);
  expect(cases.filter(({ input }) => input?.endsWith('.in'))).toEqual([]);
});
