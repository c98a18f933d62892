import type { z } from 'zod';
import type { InputError } from '../dags/input-error.js';
import { readText } from './text-file.js';
import { quote } from './wording.js';
import { YamlSource } from './yaml-source.js';
import { buildTree, type YamlNode } from './yaml-tree.js';

/** The keys and list positions that lead to a value, such as `['units', 'lexer', 'needs', 0]`. */
export type KeyPath = readonly PropertyKey[];

const NULL_WORD = /^(|~|null)$/i;

export async function readYamlFile(path: string): Promise<YamlFile> {
  return new YamlFile(path, await readText(path));
}

/** A YAML file that remembers where each value was written, so that a message can point there. */
export class YamlFile {
  private readonly source: YamlSource;
  private readonly root: YamlNode;

  constructor(path: string, text: string) {
    this.source = new YamlSource(path, text);
    this.root = buildTree(this.source);
  }

  /** Scalars are text, mappings are `Map`s, and a key with no value has `undefined`. */
  data(): unknown {
    return toData(this.root);
  }

  /** The file's data, checked. Build the schema from yaml-schema.ts. */
  parse<Schema extends z.ZodType>(schema: Schema): z.output<Schema> {
    const result = schema.safeParse(this.data());
    if (result.success) return result.data;
    const { path, message } = result.error.issues[0]!;
    throw this.error(path, path.length > 0 ? `${showPath(path)}: ${message}` : message);
  }

  /** An error at `path:line:column` of that value or, if it is absent, of the closest one that encloses it. */
  error(keyPath: KeyPath, message: string): InputError {
    return this.source.error(this.trail(keyPath).at(-1)!.offset, message);
  }

  /** The value's text if it was written without quotes, to tell `false` from `"false"`. */
  bareWord(keyPath: KeyPath): string | null {
    const node = this.trail(keyPath)[keyPath.length];
    return node?.bare && typeof node.value === 'string' ? node.value : null;
  }

  /** The nodes from the root along the path, as far as they exist. */
  private trail(keyPath: KeyPath): YamlNode[] {
    const trail = [this.root];
    for (const key of keyPath) {
      const child = childOf(trail.at(-1)!, key);
      if (!child) break;
      trail.push(child);
    }
    return trail;
  }
}

export function showPath(keyPath: KeyPath): string {
  return keyPath
    .filter((key) => typeof key === 'string')
    .map((key) => (/^[\w-]{1,60}$/.test(key) ? key : quote(key)))
    .join('.');
}

function childOf({ value }: YamlNode, key: PropertyKey): YamlNode | undefined {
  if (typeof value === 'string') return undefined;
  if (Array.isArray(value)) return value[Number(key)];
  const name = String(key);
  return value.get(name) ?? [...value].find(([typed]) => typed.toLowerCase() === name.toLowerCase())?.[1];
}

function toData({ value }: YamlNode): unknown {
  if (typeof value === 'string') return value;
  if (Array.isArray(value)) return value.map(toData);
  const data = new Map<string, unknown>();
  for (const [key, node] of value) data.set(key, isNull(node) ? undefined : toData(node));
  return data;
}

function isNull({ bare, value }: YamlNode): boolean {
  return bare && typeof value === 'string' && NULL_WORD.test(value);
}
