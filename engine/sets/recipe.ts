import { z } from 'zod';
import type { Carving } from '../../procedures/carve/carving.js';
import { checked } from '../../tasks/json.js';
import { readJsonObject } from '../../tasks/json-file.js';

const names = z.array(z.string());

const recipe = z.object({
  format: z.literal(1),
  /** What the library is for, in a few words. */
  domain: z.string().min(1),
  /** The library's, as an SPDX identifier. */
  licence: z.string().min(1),
  source: z.string().regex(/^(pypi|npm):/, 'a recipe needs a package, and not a folder'),
  sha256: z.string().regex(/^[0-9a-f]{64}$/),
  commands: z.object({
    setup: z.string().nullable(),
    build: z.string().nullable(),
    suite: z.string(),
    results: z.custom<Carving['commands']['results']>((value) => value !== undefined),
    reports: names,
    testTimeoutMs: z.number().positive(),
  }),
  testFiles: names,
  removedFiles: names,
  changingNames: z.record(z.string(), names),
  units: z
    .array(
      z.object({
        id: z.string(),
        needs: names,
        functions: names,
        helpers: names,
        tests: names,
        guards: names,
        description: z.string().optional(),
      }),
    )
    .min(1),
});

/** A package and its carving. It names functions and tests, and holds none of their code. */
export type TaskRecipe = z.infer<typeof recipe>;

/** Drops the fields that a recipe does not keep. */
export function parseRecipe(data: unknown, place: string): TaskRecipe {
  return checked(recipe, data, place, 'See docs/tasks/carving.md for how a recipe is made.');
}

export async function readRecipe(path: string): Promise<TaskRecipe> {
  return parseRecipe(await readJsonObject(path), path);
}
