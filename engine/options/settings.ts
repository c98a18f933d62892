import { z } from 'zod';
import { InputError } from '../../dags/input-error.js';
import { readYamlFile, type YamlFile } from '../../tasks/yaml-file.js';
import { fields, text, typedOrText } from '../../tasks/yaml-schema.js';

/** One schema checks a setting, whether it comes from a flag, a config file or the library. */
type Schemas = Record<string, z.ZodType>;
export type Settings<Of extends Schemas> = { [Key in keyof Of]?: z.output<Of[Key]> };

/** The library gives a number as it is. A flag or a config file gives text, which `parse` turns into one. */
export function number(parse: (typed: string) => number): z.ZodType<number> {
  return typedOrText('number', text.transform(parse));
}

export function wholeNumber(least: number, most: number): z.ZodType<number> {
  return number((typed) => (/^\d+$/.test(typed) ? Number(typed) : NaN)).refine(
    (value) => Number.isInteger(value) && value >= least && value <= most,
    `expected a whole number from ${least} to ${most}.`,
  );
}

/** A time or a size. A bare number is read as it is in a flag, so that 0 needs no unit. */
export const withUnit = z.preprocess((input) => (typeof input === 'number' ? String(input) : input), text);

export function settingsInFlags<Of extends Schemas>(schemas: Of, flags: Record<string, unknown>): Settings<Of> {
  const given = Object.entries(schemas).flatMap(([key, schema]) => {
    const typed = flags[key];
    if (typed === undefined) return [];
    const parsed = schema.safeParse(typed);
    if (parsed.success) return [[key, parsed.data] as const];
    const flag = key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    throw new InputError(`--${flag}: ${parsed.error.issues[0]!.message}`);
  });
  return Object.fromEntries(given) as Settings<Of>;
}

export async function settingsInFile<Of extends Schemas>(schemas: Of, path: string): Promise<Settings<Of>> {
  return settingsInYaml(schemas, await readYamlFile(path));
}

export function settingsInYaml<Of extends Schemas>(schemas: Of, file: YamlFile): Settings<Of> {
  const optional = Object.fromEntries(Object.entries(schemas).map(([key, schema]) => [key, schema.optional()]));
  const parsed = file.parse(fields(optional));
  return Object.fromEntries(Object.entries(parsed).filter(([, value]) => value !== undefined)) as Settings<Of>;
}
