import type { z } from 'zod';
import { InputError } from '../../dags/input-error.js';
import { readYamlFile } from '../../tasks/yaml-file.js';
import { fields } from '../../tasks/yaml-schema.js';

/** A flag and its key in a config file arrive as the same text, so one schema reads both. */
type Schemas = Record<string, z.ZodType>;
export type Settings<Of extends Schemas> = { [Key in keyof Of]?: z.output<Of[Key]> };

export function settingsInFlags<Of extends Schemas>(schemas: Of, flags: Record<string, unknown>): Settings<Of> {
  const given = Object.entries(schemas).flatMap(([key, schema]) => {
    const typed = flags[key];
    if (typed === undefined) return [];
    const parsed = schema.safeParse(typeof typed === 'boolean' ? String(typed) : typed);
    if (parsed.success) return [[key, parsed.data] as const];
    const flag = key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    throw new InputError(`--${flag}: ${parsed.error.issues[0]!.message}`);
  });
  return Object.fromEntries(given) as Settings<Of>;
}

export async function settingsInFile<Of extends Schemas>(schemas: Of, path: string): Promise<Settings<Of>> {
  const optional = Object.fromEntries(Object.entries(schemas).map(([key, schema]) => [key, schema.optional()]));
  const parsed = (await readYamlFile(path)).parse(fields(optional));
  return Object.fromEntries(Object.entries(parsed).filter(([, value]) => value !== undefined)) as Settings<Of>;
}
