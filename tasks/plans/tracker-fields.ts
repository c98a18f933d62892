import { isObject, type Fields } from '../json.js';
import { newItem } from './draft.js';
import { saysDone } from './item-text.js';
import { allOf, commandIn, verifyIn } from './verify-command.js';
import type { PlanItem } from './work-plan.js';

/** These always hold a command, whereas `verification` is often for a person. */
export const COMMAND_KEYS = ['verify', 'verifycommand', 'testcommand'];
/** Keys as trackers name them, in lower case and without separators. */
export const KEYS = {
  id: ['id', 'taskid', 'key', 'identifier', 'number', 'slug'],
  title: ['title', 'subject', 'name', 'summary', 'label', 'content', 'task'],
  needs: [
    'dependencies',
    'dependson',
    'depends',
    'deps',
    'blockedby',
    'blockers',
    'needs',
    'requires',
    'after',
    'prerequisites',
    'prereqs',
    'predecessors',
    'waitsfor',
  ],
  blocks: ['blocks', 'blocking', 'unblocks', 'before', 'dependents', 'requiredby', 'successors'],
  subtasks: ['subtasks', 'children', 'tasks', 'stories'],
  parent: ['parent', 'parentid', 'parenttaskid'],
  done: ['status', 'state', 'done', 'passes', 'completed', 'isdone', 'checked'],
  verify: [...COMMAND_KEYS, 'verification'],
};
const BOOKKEEPING =
  /^(?:priority|type|issuetype|activeform|owner|assignees?|labels|ordinal|metadata|contenthash|sourcerepo|(?:creat|updat|clos)ed(?:at|by|date))$/;
const NO_TEXT = new Set(Object.values(KEYS).flat());

/** A record whose keys are found however they are spelled: `dependsOn`, `depends_on` or `Depends On`. */
export class TrackerRecord {
  readonly fields = new Map<string, { name: string; value: unknown }>();

  constructor(
    data: Fields,
    readonly place: string,
  ) {
    for (const [name, value] of Object.entries(data))
      this.fields.set(name.toLowerCase().replace(/[ _-]/g, ''), { name, value });
  }

  /** The values of those of the keys that it has. */
  values(keys: readonly string[]): unknown[] {
    return keys.filter((key) => this.fields.has(key)).map((key) => this.fields.get(key)!.value);
  }

  text(keys: readonly string[]): string | undefined {
    return this.values(keys).map(scalarText).find(Boolean);
  }

  toItem(id: string): PlanItem {
    const title = this.text(KEYS.title) ?? '';
    const details = [...this.fields].flatMap(([key, { name, value }]) => {
      const isText = KEYS.title.includes(key) ? value !== title : !NO_TEXT.has(key) && !BOOKKEEPING.test(key);
      const text =
        isText || KEYS.verify.includes(key) || (key === 'subtasks' && !hasRecords(value)) ? prose(value) : '';
      return text === ''
        ? []
        : [key === 'description' || key === 'body' ? text : `${name}:${text.includes('\n') ? '\n' : ' '}${text}`];
    });
    const text = [title, ...details].filter(Boolean).join('\n\n') || id;
    const isDone = this.values(KEYS.done).some(
      (value) => value === true || (typeof value === 'string' && saysDone(value)),
    );
    const heading = (title || (this.text(['description']) ?? '')).split('\n', 1)[0]!;
    return { ...newItem(id, heading, text), isDone, verify: this.command() ?? verifyIn(text) };
  }

  private command(): string | null {
    const given = this.values(COMMAND_KEYS)
      .flat()
      .map((value) => (isObject(value) ? (value.command ?? value.cmd ?? value.run) : value))
      .flatMap((value) => scalarText(value)?.replace(/^`([^`]+)`$/, '$1') || []);
    if (given.length > 0) return allOf(given);
    const commands = this.values(['verification'])
      .flat()
      .map((value) => commandIn(scalarText(value) ?? ''));
    return commands.every((command) => command !== null) ? allOf(commands) : null;
  }
}

export function scalarText(value: unknown): string | undefined {
  return typeof value === 'string' || typeof value === 'number' ? String(value).trim() : undefined;
}

export function hasRecords(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.some(isObject);
}

/** Any value, as text for a reader. */
export function prose(value: unknown, depth = 0): string {
  if (depth > 10) return '';
  if (Array.isArray(value)) return value.map((each) => `- ${prose(each, depth + 1)}`).join('\n');
  if (!isObject(value)) return scalarText(value) ?? '';
  return Object.entries(value)
    .map(([key, each]) => [key, prose(each, depth + 1)] as const)
    .flatMap(([key, text]) => (text ? [`${key}:${text.includes('\n') ? '\n' : ' '}${text}`] : []))
    .join('\n');
}
