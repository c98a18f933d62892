import { renameRepeats, type ParsedPlan } from './draft.js';
import { plainLine, splitId } from './item-text.js';
import { Linker } from './linker.js';
import { DocumentLinks, placeOf } from './markdown-links.js';
import { findTasks, type FoundTask, type FoundTasks } from './markdown-tasks.js';
import { headingsAt, readOutline, type Outline, type Span } from './markdown.js';
import { linkPhases, linkWaves } from './order.js';
import { readOwnStatements } from './statements.js';

const PLAN_WORD = /\b(?:plan|tasks?|to-?dos?|steps?|roadmap|backlog|phase|milestones?|implementation|wave)\b/i;

/** `null` if it has no tasks. `isGuess` is set if its tasks are only a plain list, whose order is all that it gives. */
export function readMarkdownPlan(lines: string[]): (ParsedPlan & { isGuess: boolean }) | null {
  const outline = readOutline(lines);
  const found = findTasks(outline);
  if (!found) return null;
  const warnings: string[] = [];
  renameRepeats(
    found.tasks.map(({ item }) => item),
    warnings,
  );
  const tasks = withoutGroups(found.tasks);
  const numbers = new Map(tasks.flatMap(({ item, number }) => (number ? [[item.id, number] as const] : [])));
  const linker = new Linker(
    tasks.map(({ item }) => item),
    warnings,
    numbers,
  );
  const isSpecKit = isSpecKitPlan(outline, found);
  const inTask = linesOf(found.tasks);
  const waves = readStatements(outline, found, tasks, linker, isSpecKit);

  linkWaves(linker, waves);
  if (isSpecKit && linker.declared.size * 2 <= tasks.length) {
    const phaseOf = (line: number): number =>
      headingsAt(outline, line).find(({ text }) => /^\W*Phase\b/i.test(text))?.start ?? -1;
    linkPhases(
      linker,
      tasks.map(({ item, start }) => ({
        id: item.id,
        phase: phaseOf(start),
        isParallel: /\[P\]/i.test(lines[start]!),
      })),
    );
  } else if (linker.statesAny) warnOfUnlinked(linker);
  else linker.chain();

  const isGuess = Boolean(found.isGuess) && !linker.statesAny;
  const outside = lines.filter((_, line) => !inTask.has(line));
  const hasProse = outside.filter((line) => line.trim() !== '').length > 3;
  if (isGuess && hasProse && !outline.sections.some(({ text, level }) => level < 3 && PLAN_WORD.test(text))) {
    warnings.unshift('this is probably no plan: it has no checkboxes, task ids or dependencies.');
  } else if (isGuess && hasProse)
    warnings.unshift('no checkboxes or task ids mark its tasks, so some of the items may be notes.');
  warnOfLeftOut(outline, inTask, linker);
  const context = outside
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
  return { ...linker.finish(isSpecKit ? 'Spec Kit tasks' : found.format, context), isGuess };
}

function linesOf(spans: readonly Span[]): Set<number> {
  const lines = new Set<number>();
  for (const { start, end } of spans) for (let line = start; line < end; line++) lines.add(line);
  return lines;
}

function isSpecKitPlan({ lines, sections }: Outline, { format, tasks }: FoundTasks): boolean {
  if (format !== 'Markdown checkboxes' || !tasks.some(({ item }) => /^T\d/.test(item.id))) return false;
  return (
    tasks.some(({ start }) => /\[P\]/i.test(lines[start]!)) || sections.some(({ text }) => /^\W*Phase\b/i.test(text))
  );
}

/** A task that is only a title for its subtasks is no node. They carry its title, and its id stands for them. */
function withoutGroups(tasks: FoundTask[]): FoundTask[] {
  const groups = new Set(tasks.map(({ group }) => group));
  const hasWork = ({ item }: FoundTask): boolean =>
    item.text
      .split('\n')
      .slice(1)
      .some((line) => /\w/.test(line) && !/^\W*(?:depend|blocked|requirements)/i.test(line));
  const kept = tasks.filter((task) => !groups.has(task) || hasWork(task));
  for (const { item, group } of kept) if (group) item.text += `\n\nPart of ${group.item.id}: ${group.item.title}`;
  return kept;
}

/** Hands the linker all that the document states, and returns its waves. */
function readStatements(
  outline: Outline,
  found: FoundTasks,
  tasks: FoundTask[],
  linker: Linker,
  isSpecKit: boolean,
): string[][] {
  const links = new DocumentLinks(outline, linker);
  const members = new Map<FoundTask, string[]>();
  const add = (owner: FoundTask, id: string): unknown => members.get(owner)?.push(id) ?? members.set(owner, [id]);
  for (const task of tasks) {
    for (let owner: FoundTask | undefined = task; owner; owner = owner.group) add(owner, task.item.id);
    links.placeTask(task.item.id, task.start);
    // Spec Kit's phases are already in its order, and its notes on them repeat that.
    if (!isSpecKit) for (const name of groupNames(outline, task)) linker.references.addToGroup(name, task.item.id);
  }
  for (const [{ item }, ids] of members)
    if (ids.length > 1 || ids[0] !== item.id) for (const id of ids) linker.references.addToGroup(item.id, id);

  const [inTask, inCode, inTable] = [linesOf(found.tasks), linesOf(outline.fences), linesOf(outline.tables)];
  const rows = new Map(tasks.filter(({ start }) => inTable.has(start)).map(({ start, item }) => [start, item.id]));
  for (const [{ start, end, item }, ids] of members) {
    const own = (rows.has(start) ? [item.title] : outline.lines.slice(start, end)).map((text, at) => ({
      text: inCode.has(start + at) ? '' : text,
      place: placeOf(start + at),
    }));
    readOwnStatements(linker, ids, own);
  }
  for (const table of outline.tables) if (!inTask.has(table.start)) links.readTable(table, rows);
  for (const line of outline.lines.keys())
    if (!inTask.has(line) && !inCode.has(line) && !inTable.has(line)) links.readLine(line);
  for (const fence of outline.fences) links.readFence(fence, inTask.has(fence.start));
  return links.orderedWaves;
}

/** The names by which the headings above a task are referred to, such as "Phase 2", or "2" for task 2.1. */
function groupNames(outline: Outline, { start, item }: FoundTask): string[] {
  const names = headingsAt(outline, start).flatMap((section) => {
    if (section.start === start) return [];
    const { id } = splitId(section.text);
    return (
      /^(?:phase|wave|milestone|stage) \d+/i.exec(plainLine(section.text))?.[0] ??
      (id && item.id.startsWith(`${id}.`) ? id : [])
    );
  });
  return [...new Set(names)];
}

function warnOfUnlinked({ items, edges, declared, warnings }: Linker): void {
  const linked = new Set(edges.flat());
  const count = items.filter(({ id }) => !linked.has(id) && !declared.has(id)).length;
  if (count > 1 && count * 2 >= items.length) {
    warnings.unshift(
      `it states dependencies, but none for ${count} of its ${items.length} items. Those are taken to need nothing.`,
    );
  }
}

function warnOfLeftOut(
  { items, lines, fences }: Outline,
  inTask: ReadonlySet<number>,
  { warnings, references }: Linker,
): void {
  const boxes = items.filter(({ box, start }) => box !== null && !inTask.has(start));
  if (boxes[0])
    warnings.push(
      `${placeOf(boxes[0].start)}: checkboxes outside the tasks (${boxes.length} in all) were read as notes.`,
    );
  for (const line of linesOf(fences)) {
    const id = /^#{2,4} Task (\d[\d.]*):/.exec(lines[line] ?? '')?.[1];
    if (id && !references.exactly(id))
      warnings.push(`${placeOf(line)}: Task ${id} is inside a code fence, and was left out.`);
  }
}
