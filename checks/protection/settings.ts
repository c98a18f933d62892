import { isDeepStrictEqual } from 'node:util';
import * as toml from 'smol-toml';
import type { Versions } from './ecosystem.js';

export type SettingsTable = Record<string, unknown>;
export type Key = readonly (string | number)[];

interface Format {
  parse(text: string): SettingsTable;
  stringify(table: SettingsTable): string;
}

export const JSON_FORMAT: Format = {
  parse: (text) => JSON.parse(text || '{}') as SettingsTable,
  stringify: (table) => `${JSON.stringify(table, null, 2)}\n`,
};

export const TOML_FORMAT: Format = {
  parse: (text) => toml.parse(text, { integersAsBigInt: true }),
  stringify: (table) => toml.stringify(table, { numbersAsFloat: true }),
};

/** Sections of options, each kept as its lines, since Python's readers differ on what a value is. */
export const INI_FORMAT: Format = {
  parse(text) {
    const sections = text.replaceAll('\r\n', '\n').split(/^\[([^\]\n]+)\].*$/m);
    const table: Record<string, SettingsTable> = {};
    for (let at = 1; at < sections.length; at += 2) {
      const options = [...(sections[at + 1] ?? '').matchAll(/^ *([^\s#;=:][^=:\n]*).*(\n+[ \t].*)*/gm)];
      const section = (table[(sections[at] ?? '').trim()] ??= {});
      for (const [lines, name = ''] of options) section[name.trim()] = lines.trimEnd();
    }
    return table;
  },
  stringify: (table) =>
    Object.entries(table)
      .map(([name, options]) => `[${name}]\n${Object.values(options as SettingsTable).join('\n')}\n`)
      .join('\n'),
};

export function settingAt(table: unknown, key: Key): unknown {
  return key.reduce((value, name) => (value as SettingsTable | null | undefined)?.[name], table);
}

/** Makes a function that puts settings back as they started, except for those that gold changes too. */
export function settingsIn(
  format: Format,
  keysOf: (own: SettingsTable, start: SettingsTable) => Key[],
): (versions: Versions) => string {
  return (versions) => {
    try {
      const parse = (text: string): SettingsTable => format.parse(text.replace(/^\uFEFF/, ''));
      const [own, start, gold] = [parse(versions.own), parse(versions.start), parse(versions.gold)];
      const isAsStarted = (table: SettingsTable, key: Key): boolean =>
        isDeepStrictEqual(settingAt(table, key), settingAt(start, key));
      const overruled = keysOf(own, start).filter((key) => !isAsStarted(own, key) && isAsStarted(gold, key));
      for (const key of overruled) setAt(own, key, settingAt(start, key));
      return overruled.length > 0 ? format.stringify(own) : versions.own;
    } catch {
      // The runner cannot read such a file either, and will say so in the unit's log.
      return versions.own;
    }
  };
}

function setAt(table: SettingsTable, [name = '', ...rest]: Key, value: unknown): void {
  if (rest.length > 0) setAt((table[name] ??= {}) as SettingsTable, rest, value);
  else if (value === undefined) delete table[name];
  else table[name] = value;
}
