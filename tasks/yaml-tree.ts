import { EVENT_ID, getScalarValue, SCALAR_STYLE } from 'js-yaml';
import type { AliasEvent, MappingEvent, ScalarEvent, SequenceEvent } from 'js-yaml';
import { quote } from './wording.js';
import type { YamlSource } from './yaml-source.js';

/** Sizes are roughly characters, with every alias written out. */
const NODE_SIZE = 16;
const MAX_ALIASED_SIZE = 30_000_000;
const MAX_DEPTH = 100;
const STANDARD_TAG = /^!!(str|int|float|bool|null|seq|map)$/;
/** YAML takes this for text, and not for a key and its value. */
const KEY_AND_NO_BREAK_SPACE = /^[\w-]+:\u00a0/;

export interface YamlNode {
  /** Where a message about the node should point: at its key, if it has one. */
  offset: number;
  /** A scalar is its text as typed. A `Map` keeps the order of numeric keys, and has no special ones. */
  value: string | YamlNode[] | Map<string, YamlNode>;
  /** Whether it is a scalar without quotes, which YAML might take for a boolean or a null. */
  bare: boolean;
  size: number;
  depth: number;
}

/** The file's one document, with aliases and merge keys resolved. An empty file is an empty mapping. */
export function buildTree(source: YamlSource): YamlNode {
  return new TreeBuilder(source).document();
}

class TreeBuilder {
  private readonly anchors = new Map<string, YamlNode>();
  private position = 0;
  private lastScalarOffset = 0;
  private aliasedSize = 0;

  constructor(private readonly source: YamlSource) {}

  document(): YamlNode {
    const documents: YamlNode[] = [];
    while (this.source.events[this.position++]) documents.push(...this.items());
    const [first, second] = documents.filter((document) => document.value !== '');
    if (second) throw this.source.error(second.offset, 'a second YAML document starts here. Remove the "---" above.');
    return first ?? collection(0, new Map());
  }

  /** The next node, or `null` at the end of the collection that is open. */
  private next(parentKey?: string): YamlNode | null {
    const event = this.source.events[this.position++]!;
    switch (event.type) {
      case EVENT_ID.SCALAR:
        return this.withProperties(event, this.scalar(event));
      case EVENT_ID.SEQUENCE:
        return this.withProperties(event, collection(event.start, this.items()));
      case EVENT_ID.MAPPING:
        return this.withProperties(event, collection(event.start, this.entries(parentKey)));
      case EVENT_ID.ALIAS:
        return this.alias(event);
      default:
        return null;
    }
  }

  private scalar(event: ScalarEvent): YamlNode {
    const value = getScalarValue(this.source.text, event);
    const isPlain = event.style === SCALAR_STYLE.PLAIN;
    const isQuoted = event.style === SCALAR_STYLE.SINGLE_QUOTED || event.style === SCALAR_STYLE.DOUBLE_QUOTED;
    // An empty scalar has no place of its own.
    if (event.valueStart >= 0) this.lastScalarOffset = event.valueStart - (isQuoted ? 1 : 0);
    return { offset: this.lastScalarOffset, value, bare: isPlain, size: NODE_SIZE + value.length, depth: 0 };
  }

  private items(): YamlNode[] {
    const items: YamlNode[] = [];
    for (let item = this.next(); item; item = this.next()) {
      if (item.bare && typeof item.value === 'string' && KEY_AND_NO_BREAK_SPACE.test(item.value)) {
        throw this.source.error(item.offset, 'a no-break space follows the colon. Replace it with a plain one.');
      }
      items.push(item);
    }
    return items;
  }

  private entries(parentKey?: string): Map<string, YamlNode> {
    const entries = new Map<string, YamlNode>();
    const ownKeys = new Map<string, number>();
    for (let key = this.next(); key; key = this.next()) {
      const { value: name, offset } = key;
      if (typeof name !== 'string') throw this.source.error(offset, 'a key must be text. Put quotes round it.');
      const node = this.next(name)!;
      node.offset = offset;
      if (name === '<<' && key.bare) {
        this.merge(node, entries);
        continue;
      }
      const earlier = ownKeys.get(name);
      if (earlier !== undefined) {
        const what = `duplicate key ${quote(name)}${parentKey === undefined ? '' : ` in ${quote(parentKey)}`}`;
        throw this.source.error(offset, `${what}, first on line ${this.source.lineAt(earlier)}. Rename or remove one.`);
      }
      ownKeys.set(name, offset);
      entries.set(name, node);
    }
    return entries;
  }

  private merge(from: YamlNode, into: Map<string, YamlNode>): void {
    for (const { value } of Array.isArray(from.value) ? from.value : [from]) {
      if (!(value instanceof Map)) {
        throw this.source.error(from.offset, '"<<" merges keys from elsewhere. Give it a mapping, as in "<<: *name".');
      }
      for (const [name, node] of value) if (!into.has(name)) into.set(name, node);
    }
  }

  private alias({ anchorStart, anchorEnd }: AliasEvent): YamlNode {
    const offset = anchorStart - 1;
    const name = this.source.text.slice(anchorStart, anchorEnd);
    const node = this.anchors.get(name);
    if (!node) {
      const problem = `${quote(`*${name}`)} is a YAML alias, but no such anchor is complete before it`;
      throw this.source.error(offset, `${problem}. If it is a glob, put quotes round it.`);
    }
    this.aliasedSize += node.size;
    if (this.aliasedSize > MAX_ALIASED_SIZE || node.depth > MAX_DEPTH) {
      throw this.source.error(offset, 'the aliases expand to too much data (an alias bomb). Use fewer of them.');
    }
    return { ...node, offset };
  }

  private withProperties(event: ScalarEvent | SequenceEvent | MappingEvent, node: YamlNode): YamlNode {
    if (event.tagStart >= 0) {
      // Ignoring the tag would turn the command `! grep x` into its opposite.
      const tag = this.source.text.slice(event.tagStart, event.tagEnd);
      if (!STANDARD_TAG.test(tag)) {
        throw this.source.error(event.tagStart, `YAML takes ${quote(tag)} for a tag. Put quotes round the value.`);
      }
      if (tag === '!!str') node.bare = false;
    }
    if (event.anchorStart >= 0) this.anchors.set(this.source.text.slice(event.anchorStart, event.anchorEnd), node);
    return node;
  }
}

function collection(offset: number, value: YamlNode[] | Map<string, YamlNode>): YamlNode {
  let size = NODE_SIZE;
  let depth = 1;
  value.forEach((child: YamlNode, key: string | number) => {
    size += child.size + String(key).length;
    depth = Math.max(depth, child.depth + 1);
  });
  return { offset, value, bare: false, size, depth };
}
