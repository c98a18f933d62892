import { z } from 'zod';
import { count, hash, names } from '../../traces/event-fields.js';
import { testSettings } from '../history/events.js';

/** The project's files are the task's base. */
export const carve = z.object({
  ...testSettings.shape,
  source: z.string(),
  /** Of a package's archive. */
  sha256: hash.optional(),
  out: z.string(),
  /** A tree. */
  skeleton: hash.nullable(),
  only: names,
  units: z.int().positive().nullable(),
  model: z.string().nullable(),
  /** Whether its user set the tests' time limit. */
  hasTimeLimit: z.boolean(),
});

const surveyed = z.object({ type: z.literal('carve-surveyed'), functions: count, tests: count, suiteMs: count });

/** `piece` is a position among the functions. `tests` is how many need it, or `null` if it must stay. */
const probed = z.object({ type: z.literal('carve-probed'), piece: count, name: z.string(), tests: count.nullable() });

const written = z.object({ type: z.literal('carve-written') });

export const carveEvents = [surveyed, probed, written] as const;

export type CarveSettings = z.infer<typeof carve>;

declare module '../../traces/events.js' {
  interface AddedHeader {
    carve?: CarveSettings;
  }
  interface AddedEvents {
    carve: z.infer<(typeof carveEvents)[number]>;
  }
}
