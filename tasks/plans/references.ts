import { plainLine } from './item-text.js';
import type { PlanItem } from './work-plan.js';

const NONE = /^(?:$|[-–—∅]+(?: |$)|\[ ?\]$|\(?(?:none|nothing|no|n\/a|nil|null)\b)/i;
const NOUN =
  /^(?:(?:sub-?)?tasks?|steps?|items?|(?:user )?stor(?:y|ies)|issues?|tickets?|units?)(?:[ _-]?(?=[\d#])| (?=\S))/;
const ID = String.raw`(?:[a-z]{1,8}-?)?\d{1,9}(?:\.\d{1,9}){0,4}[a-z]?`;
const RANGE = new RegExp(`^(${ID}) ?(?:-|–|~|\\.{2,3}|…| to | through ) ?(?:task ?)?(${ID})(?![\\w.])`);
const LEADING = new RegExp(`^(?:(?:phase|wave|milestone|stage) )?${ID}(?![\\w-])`);
const MOST_NAMED = 100_000;

export interface Resolved {
  ids: string[];
  /** The parts that name no item. */
  unknown: string[];
}

export function saysNone(value: string): boolean {
  return NONE.test(plainLine(value));
}

/** "Task 03", "#3" and "3." are one name. */
function keyOf(name: string): string {
  return name
    .toLowerCase()
    .replace(/^["'“[( ]{1,5}|["'”\])., :]{1,5}$/g, '')
    .replace(/^the /, '')
    .replace(NOUN, '')
    .replace(/^#/, '')
    .replace(/(?<!\d)0+(?=\d)/g, '')
    .replace(/(?<=[a-z])-(?=\d)/, '');
}

/** Finds the items that a piece of text names, by id, number, title, range or group. */
export class References {
  private readonly positions: Map<string, number>;
  private readonly groups = new Map<string, string[]>();
  private loose: Map<string, string | null> | undefined;

  /** `numbers` has the list number of items that are known by their title. */
  constructor(
    private readonly items: readonly PlanItem[],
    private readonly numbers: ReadonlyMap<string, string> = new Map(),
  ) {
    this.positions = new Map(items.map(({ id }, position) => [id, position]));
  }

  /** A name, such as a phase's, that stands for several items. */
  addToGroup(name: string, id: string): void {
    const key = keyOf(name);
    const members = this.groups.get(key) ?? [];
    this.groups.set(key, members);
    members.push(id);
  }

  positionOf(id: string): number | undefined {
    return this.positions.get(id);
  }

  /** What the whole text names. */
  exactly(name: string): string[] | undefined {
    const key = keyOf(name);
    const group = this.groups.get(key);
    if (group) return group;
    const id = this.positions.has(name) ? name : this.byLooseName(key);
    return id ? [id] : undefined;
  }

  /** A list as people write it: "Tasks 2-5 and T009 (the schema)". */
  resolve(typed: string): Resolved {
    const text = plainLine(typed);
    const whole = this.exactly(text);
    if (whole || NONE.test(text)) return { ids: whole ?? [], unknown: [] };
    const list = text
      .replace(/(?<=\S) ?\([^()]*\)| — [^,—]*(?=, (?:\w+ )?\S+ — )/g, '')
      .split(/\. | — | [–-] (?!\w{0,8}-?\d)/)[0]!;
    const resolved: Resolved = { ids: [], unknown: [] };
    for (const listed of list.split(/[,;]/)) {
      const parts = this.exactly(listed.trim()) ? [listed] : listed.split(/ and |[&+]|(?<=\d)[/ ](?=[A-Z#]{0,8}-?\d)/);
      for (const part of parts.map((each) => each.trim()).filter(Boolean)) {
        const ids = this.exactly(part) ?? this.atStart(part);
        if (!ids) resolved.unknown.push(part);
        else if (resolved.ids.length < MOST_NAMED) for (const id of ids) resolved.ids.push(id);
      }
    }
    return resolved;
  }

  private atStart(part: string): string[] | undefined {
    const text = part.toLowerCase().replace(/^(?:[[(]|all |both |completion of |of ){1,3}/, '');
    const name = text.replace(NOUN, '').replace(/^#/, '');
    // A graph cannot say "either of them".
    if (/ or (?:task )?[a-z#]{0,8}-?\d/.test(name)) return undefined;
    const range = RANGE.exec(name);
    if (range) return this.between(range[1]!, range[2]!);
    const leading = LEADING.exec(name)?.[0];
    if (!leading)
      return this.exactly(text.replace(/ (?:(?:is|are|being|to be) )?(?:done|completed?|completion|first)\.?$/, ''));
    // In "3 seconds", the number is no id.
    const isCount = name === text && /^[\d.]+ (?!(?:is|are|being|done|complete|first|must)\b)/.test(name);
    return isCount ? undefined : this.exactly(leading);
  }

  private between(first: string, last: string): string[] | undefined {
    const prefix = /^\d/.test(last) ? /^\D*/.exec(first)![0] : '';
    const [from, to] = [this.exactly(first)?.[0], this.exactly(prefix + last)?.at(-1)].map((id) =>
      this.positions.get(id ?? ''),
    );
    if (from === undefined || to === undefined || from > to) return undefined;
    return this.items.slice(from, to + 1).map(({ id }) => id);
  }

  /** Ids win over numbers, and those over titles. A name that two items share names neither. */
  private byLooseName(key: string): string | null | undefined {
    if (this.loose) return this.loose.get(key);
    const namings: ((item: PlanItem) => string | undefined)[] = [
      ({ title }) => /^[^:—(]{1,80}(?=[:—(])/.exec(title)?.[0],
      ({ title }) => /^[A-Z]{1,4}\d+(?= )/.exec(title)?.[0],
      ({ title }) => /\(#(\d+)\)/.exec(title)?.[1],
      ({ title }) => title,
      ({ id }) => /^[a-z]{1,10}-?([\d.]+)$/i.exec(id)?.[1],
      ({ id }) => (/^\d/.test(id) ? `t${id}` : undefined),
      ({ id }) => this.numbers.get(id),
      ({ id }) => id,
    ];
    this.loose = new Map();
    for (const naming of namings) {
      const seen = new Set<string>();
      for (const item of this.items) {
        const name = keyOf(naming(item) ?? '');
        if (name) this.loose.set(name, seen.has(name) ? null : item.id);
        seen.add(name);
      }
    }
    return this.loose.get(key);
  }
}
