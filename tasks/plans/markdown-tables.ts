import { plainLine } from './item-text.js';
import type { Table } from './markdown.js';

const COLUMNS = {
  id: /^(?:#|no\.?|id|key|(?:task|story|issue|ticket|step) ?(?:id|#|no\.?))$/,
  title:
    /^(?:tasks?|title|name|task name|step|story|ticket|issue|work item|item|unit|summary|description|what|work|deliverable)$/,
  needs: /^(?:depend|deps?\b|blocked|blockers?|needs|requires|after|prereq|predecessor|waits)/,
  blocks: /^(?:(?:un)?blocks|blocking|enables|required by)/,
  status: /^(?:status|state|done\??)$/,
  verify: /^verif/,
  wave: /^(?:wave|batch)$/,
};

export type Column = keyof typeof COLUMNS;

/** The positions of a table's columns of each kind. */
export function columnsOf({ header }: Table): Record<Column, number[]> {
  const names = header.map((name) => plainLine(name).toLowerCase());
  const kinds = Object.entries(COLUMNS).map(([kind, pattern]) => [
    kind,
    names.flatMap((name, at) => (pattern.test(name) ? [at] : [])),
  ]);
  return Object.fromEntries(kinds) as Record<Column, number[]>;
}

export function hasDependencyColumn(table: Table): boolean {
  const { needs, blocks } = columnsOf(table);
  return needs.length + blocks.length > 0;
}

export function hasTaskColumn(table: Table): boolean {
  const { id, wave } = columnsOf(table);
  if (id.length > 0 && wave.length > 0) return true;
  return table.header.some((name) => /^(?:tasks?|step|story|ticket|work item)(?: id| name)?$/i.test(plainLine(name)));
}
