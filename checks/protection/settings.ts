import { isDeepStrictEqual } from 'node:util';
import * as toml from 'smol-toml';
import type { Versions } from './ecosystem.js';

export type Table = Record<string, unknown>;
export type Key = readonly (string | number)[];

interface Format {
  parse(text: string): Table;
  stringify(table: Table): string;
}

export const JSON_FORMAT: Format = {
  parse: (text) => JSON.parse(text || '{}') as Table,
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
    const table: Record<string, Table> = {};
    for (let at = 1; at < sections.length; at += 2) {
      const options = [...(sections[at + 1] ?? '').matchAll(/^ *([^\s#;=:][^=:\n]*).*(\n+[ \t].*)*/gm)];
      const section = (table[(sections[at] ?? '').trim()] ??= {});
      for (const [lines, name = ''] of options) section[name.trim()] = lines.trimEnd();
    }
    return table;
  },
  stringify: (table) =>
    Object.entries(table)
      .map(([name, options]) => `[${name}]\n${Object.values(options as Table).join('\n')}\n`)
      .join('\n'),
};

export function valueAt(table: unknown, key: Key): unknown {
  return key.reduce((value, name) => (value as Table | null | undefined)?.[name], table);
}

/** Makes a function that puts settings back as they started, except for those that gold changes too. */
export function settingsIn(
  format: Format,
  keysOf: (own: Table, start: Table) => Key[],
): (versions: Versions) => string {
  return (versions) => {
    try {
      const parse = (text: string): Table => format.parse(text.replace(/^\uFEFF/, ''));
      const [own, start, gold] = [parse(versions.own), parse(versions.start), parse(versions.gold)];
      const isAsStarted = (table: Table, key: Key): boolean =>
        isDeepStrictEqual(valueAt(table, key), valueAt(start, key));
      const overruled = keysOf(own, start).filter((key) => !isAsStarted(own, key) && isAsStarted(gold, key));
      for (const key of overruled) setAt(own, key, valueAt(start, key));
      return overruled.length > 0 ? format.stringify(own) : versions.own;
    } catch {
      // The runner cannot read such a file either, and will say so in the unit's log.
      return versions.own;
    }
  };
}

function setAt(table: Table, [name = '', ...rest]: Key, value: unknown): void {
  if (rest.length > 0) setAt((table[name] ??= {}) as Table, rest, value);
  else if (value === undefined) delete table[name];
  else table[name] = value;
}
