import { z } from 'zod';
import { RESULT_FORMATS } from '../../tasks/task.js';
import { MAX_UNITS } from '../../tasks/unit-graph.js';
import { duration, fields, listOf, mapOf, oneOf, text, yesOrNo } from '../../tasks/yaml-schema.js';

const DEFAULT_TEST_TIMEOUT_MS = 10 * 60_000;

const list = listOf(text).default(() => []);
const optionalText = text.nullable().default(null);
const timeLimit = duration.refine((ms) => ms > 0, 'a time limit must be above 0. Write it as 90s, 30m, 2h or 3d.');

const unitSchema = fields({
  requirement: text,
  needs: list,
  retires: list,
  scope: list,
  test: optionalText,
  match: list,
});

export const serviceSchema = fields({
  image: text,
  env: mapOf(z.string('expected text.'))
    .transform((env) => Object.fromEntries(env))
    .optional(),
  command: listOf(text).optional(),
  ready: text.optional(),
});

export const pawlSchema = fields({
  instruction: optionalText,
  staged: yesOrNo.default(false),
  category: optionalText,
  tags: list,
  image: optionalText,
  dockerfile: optionalText,
  services: mapOf(serviceSchema).default(() => new Map()),
  setup: optionalText,
  build: optionalText,
  lint: optionalText,
  test: optionalText,
  suite: optionalText,
  results: oneOf(RESULT_FORMATS).default('auto'),
  reports: list,
  testTimeout: timeLimit.default(DEFAULT_TEST_TIMEOUT_MS),
  agentTime: timeLimit.nullable().default(null),
  protect: list,
  ignore: list,
  units: mapOf(unitSchema, MAX_UNITS),
});

export type UnitEntry = z.output<typeof unitSchema>;
export type PawlYaml = z.output<typeof pawlSchema>;
