import { z } from 'zod';
import type { YamlFile } from '../../tasks/yaml-file.js';
import { fields, listOf, mapOf, oneOf, text, yesOrNo } from '../../tasks/yaml-schema.js';
import { GROUPS } from './groups.js';

const MAX_CHECKPOINTS = 1000;
/** Upstream ignores an unknown key at the top. One that sounds like these was meant to change the tests. */
const MAY_AFFECT_SCORING = /test|time|env|mark|asset|scor|pass|weight|entry|checkpoint|group|polic|grad|verif|eval/i;

const unused = z.unknown().optional();
const number = text.transform(Number).refine(Number.isFinite, 'expected a number.');
const seconds = number.refine((value) => value > 0, 'expected more than 0 seconds.').optional();
const env = mapOf(z.string('expected text.')).default(() => new Map());
const inside = text.refine(
  (path) => !path.startsWith('/') && !path.split('/').includes('..'),
  'expected a relative path without "..".',
);

const checkpoint = fields({
  order: number.optional(),
  timeout: seconds,
  env,
  include_prior_tests: yesOrNo.default(true),
  version: unused,
  state: unused,
});

const KEYS = {
  entry_file: inside,
  checkpoints: mapOf(checkpoint, MAX_CHECKPOINTS).refine(({ size }) => size > 0, 'it is empty. Add a checkpoint.'),
  timeout: seconds,
  env,
  static_assets: mapOf(fields({ path: inside, save_path: inside.optional() })).default(() => new Map()),
  test_dependencies: listOf(text).default(() => []),
  markers: mapOf(fields({ description: unused, group: oneOf(GROUPS) })).default(() => new Map()),
  category: text.optional(),
  tags: listOf(text).default(() => []),
  ...{ name: unused, version: unused, description: unused, author: unused },
  ...{ difficulty: unused, inspiration: unused, design_doc: unused },
};
const schema = fields(KEYS);

export type Config = z.output<typeof schema> & { warnings: string[] };

export function readConfig(file: YamlFile): Config {
  const warnings: string[] = [];
  const withoutIdleKeys = (data: unknown): unknown => {
    if (!(data instanceof Map)) return data;
    const isIdle = (key: string): boolean => !Object.hasOwn(KEYS, key.toLowerCase()) && !MAY_AFFECT_SCORING.test(key);
    for (const key of [...(data as Map<string, unknown>).keys()].filter(isIdle)) {
      warnings.push(file.error([key], `${key}: unknown key, which has no effect in SlopCodeBench either.`).message);
      data.delete(key);
    }
    return data;
  };
  return { ...file.parse(z.preprocess(withoutIdleKeys, schema)), warnings };
}
