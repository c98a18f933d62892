import { readdir } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { explainFileError } from '../file-error.js';
import { isObject, lineIn, parseJsonWithComments, type Fields } from '../json.js';
import { readText } from '../text-file.js';
import type { ParsedPlan } from './draft.js';
import { splitId } from './item-text.js';
import { KEYS, TrackerRecord } from './tracker-fields.js';
import { readEntries, type Entry } from './trackers.js';
import { parseYaml } from './yaml.js';

const NUMBERED_NAME = /^(?:[a-z]{1,10}[-_]?)?\d+(?:[.-]\d+)*/i;

/** The names in a folder, with 2 before 10. */
export async function namesIn(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch(explainFileError(folder));
  const padded = (name: string): string => name.replace(/\d+/g, (digits) => digits.padStart(12, '0'));
  return names
    .map((name) => [padded(name), name] as const)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, name]) => name);
}

/** A folder with a file for each task, as Claude Code and Backlog.md keep. `null` if it holds none. */
export async function readTaskFiles(folder: string, names: string[]): Promise<ParsedPlan | null> {
  const entries: Entry[] = [];
  const warnings: string[] = [];
  for (const name of names.filter((name) => /^[^.].*\.(?:json|md|ya?ml)$/i.test(name) && !/^readme\./i.test(name))) {
    const data = await readTaskFile(join(folder, name));
    if (data) entries.push({ data, place: name });
    else warnings.push(`${name} does not describe a task, and was left out.`);
  }
  return entries.length > 0 ? readEntries(entries, { format: 'a folder of task files', warnings }) : null;
}

async function readTaskFile(path: string): Promise<Fields | null> {
  const text = await readText(path);
  const { name, ext } = parse(path);
  const number = NUMBERED_NAME.exec(name)?.[0];
  const isMarkdown = /md/i.test(ext);
  const end = isMarkdown && text.startsWith('---\n') ? text.indexOf('\n---', 4) : -1;
  const yaml = isMarkdown ? text.slice(0, Math.max(end, 0)) : text;
  // Backlog.md writes an assignee as @name, which YAML wants in quotes.
  const data = /json/i.test(ext)
    ? parseJsonWithComments(text, lineIn(path))
    : yaml && (await parseYaml(path, yaml.replace(/(?<=: \[?|- )@[\w.-]+(?=\]?$)/gm, '"$&"')));
  const fields = isObject(data) ? data : {};
  const record = new TrackerRecord(fields, '');
  if (!(isMarkdown && number) && record.values([...KEYS.id, ...KEYS.needs.slice(1), 'status', 'subject']).length === 0)
    return null;
  if (!isMarkdown) return { ...fields, id: record.text(KEYS.id) ?? name };
  const body = text.slice(end < 0 ? 0 : end + 4).trim();
  const heading = splitId(/^# (.*)/m.exec(body)?.[1] ?? name);
  const status = /^[-*>_ ]{0,8}status[*_]{0,2}:(.*)/im.exec(body)?.[1];
  return {
    status,
    ...fields,
    id: record.text(KEYS.id) ?? heading.id ?? number ?? name,
    title: record.text(KEYS.title) ?? heading.title,
    body,
  };
}
