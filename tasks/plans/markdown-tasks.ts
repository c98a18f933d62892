import { newItem } from './draft.js';
import { plainLine, saysDone, shortTitle, splitId, type Named } from './item-text.js';
import { columnsOf, hasDependencyColumn, hasTaskColumn } from './markdown-tables.js';
import { headingsAt, type ListItem, type Outline, type Section, type Span, type Table } from './markdown.js';
import { commandIn, verifyIn } from './verify-command.js';
import type { PlanItem } from './work-plan.js';

/** Decides which parts of a Markdown document are its tasks. */

const CRITERIA =
  /^(?:(?:acceptance|success|exit|done) criteria|definition of done|(?:validation|review|verification) checklist|open questions|out of scope|non-goals)\b/i;
const NOTES =
  /^(?:(?:\w+ )?(?:notes?|risks?|stack|goals?|context|background|overview|summary|assumptions|constraints|references|questions|decisions|conventions|rules|principles|requirements)|risks? .*|(?:table of )?contents|prerequisites|files)$/i;
export const DEPENDENCIES =
  /^(?:(?:task|phase|story|user story|key) )?(?:dependenc(?:y|ies)(?: (?:graph|map|order|chain|tree|diagram|matrix|notes|summary|between .*|[&a].*))?|(?:execution|implementation|build|suggested) (?:order|waves)|order(?:ing)?|sequencing|waves|critical path)$/i;
const WORK =
  /^(?:(?:implementation|execution|action|work|next) )?(?:tasks?(?: list| breakdown)?|steps|to-?dos?|items|plan|breakdown)$/i;
/** Ids of requirements and decisions, and names that only look like ids. */
const NO_TASK_ID =
  /^(?:N?FR|SC|AC|REQ|ADR|AD|CHK|RISK|ALT|DEP|CON|SEC|GUD|PAT|FILE|GOAL|ASSUMPTION|UTF|SHA|ISO|RFC|CVE|Q)-?\d/;

export interface FoundTask extends Span {
  item: PlanItem;
  /** The number of a list item that has no id. */
  number?: string | null;
  /** The numbered checkbox that it stands under. */
  group?: FoundTask;
}

export interface FoundTasks {
  format: string;
  tasks: FoundTask[];
  /** Any document has such parts, so they alone do not show that it is a plan. */
  isGuess?: boolean;
}

/** A heading's words, without its number, symbols or remark. */
export function topicOf(heading: string): string {
  return plainLine(heading)
    .replace(/^[^\p{L}]+/u, '')
    .replace(/ ?(?:\(.*|:)$/, '');
}

/** The kinds are tried from the surest sign of a task to the weakest. */
export function findTasks(outline: Outline): FoundTasks | null {
  const topics = new Map(outline.sections.map((section) => [section, topicOf(section.text)]));
  const isUnder = ({ start }: Span, ...patterns: RegExp[]): boolean => {
    const known = headingsAt(outline, start).map((section) => topics.get(section)!);
    const nearest = known.find((topic) => [CRITERIA, NOTES, DEPENDENCIES, WORK].some((kind) => kind.test(topic)));
    return nearest !== undefined && patterns.some((pattern) => pattern.test(nearest));
  };
  const narrowed = <Part extends Span>(parts: Part[]): Part[] => {
    const inWork = parts.filter((part) => isUnder(part, WORK));
    return inWork.length > 0 ? inWork : parts.filter((part) => !isUnder(part, CRITERIA, NOTES, DEPENDENCIES));
  };
  const allBoxes = checklistItems(outline);
  const boxes = allBoxes.filter((item) => !isUnder(item, CRITERIA));
  const outermost = outline.items.filter(({ parent }) => !parent);
  const withIds = (items: ListItem[], ...styles: Named['style'][]): ListItem[] =>
    items.filter(({ text }) => styles.includes(taskName(text).style));
  const lettered = withIds(boxes, 'letters');
  const headings = (pattern: RegExp): Section[] =>
    outermostOf(
      outline.sections.filter(({ text }) => pattern.test(plainLine(text).replace(/^[^\w[]+/, '')) && taskName(text).id),
    );
  const sure = headings(/^(?:(?:[Ss]ub-?)?[Tt]ask|TASK|(?:User )?Story|Ticket|Issue|Unit)\b|^\[?[A-Z][A-Z-]*\d/);
  const weak = [/^step/i, /^\d/, /^(?:phase|milestone)/i].map(headings);
  const declaring = weak.find((sections) => sections.filter((section) => declaresNeeds(outline, section)).length > 1);
  const tables = outline.tables.filter((table) => table.rows.length > 0);
  const linkedTables = tables.filter(
    (table) => hasDependencyColumn(table) && !/^phase|^wave/i.test(plainLine(table.header[0]!)),
  );
  const [numbered, bullets] = [narrowed(outermost.filter(({ number }) => number)), narrowed(outermost)];
  const fromList = (format: string, items: ListItem[], isGuess = false): FoundTasks => ({
    format,
    tasks: listTasks(outline, items),
    isGuess,
  });
  const fromHeadings = (sections: Section[], isGuess = false): FoundTasks => ({
    format: 'Markdown headings',
    tasks: sections.map((section) => headingTask(outline, section)),
    isGuess,
  });
  const fromTables = (chosen: Table[]): FoundTasks => ({ format: 'a Markdown table', tasks: chosen.flatMap(rowTasks) });
  const isAlone = sure.length === 1 && boxes.every(({ start }) => start > sure[0]!.start && start < sure[0]!.end);

  const kinds: (() => FoundTasks | false | undefined)[] = [
    () => ({ format: 'task elements in Markdown', tasks: elementTasks(outline) }),
    () =>
      lettered.length * 2 >= boxes.length &&
      fromList(
        'Markdown checkboxes',
        boxes.filter((item) => item.parent || !isUnder(item, NOTES, DEPENDENCIES)),
      ),
    () => (sure.length > 1 || isAlone) && fromHeadings(sure),
    () =>
      withIds(boxes, 'letters', 'number', 'word').length * 2 < Math.max(boxes.length, 1) &&
      declaring &&
      fromHeadings(declaring),
    () =>
      withIds(boxes, 'letters', 'number', 'word').length === 0 &&
      !repeatsBoxes(linkedTables, boxes) &&
      fromTables(linkedTables),
    () => weak[0]!.length > 1 && withIds(boxes, 'letters', 'number').length === 0 && fromHeadings(weak[0]!),
    () =>
      numbered.length > 1 &&
      boxes.every((box) => rootOf(box).number && rootOf(box).box === null) &&
      boxes.length > 0 &&
      fromList('a numbered Markdown list', numbered),
    () =>
      withIds(boxes, 'letters', 'number').length === 0 &&
      fromHeadings(declaringSiblings(outline).filter((section) => !isUnder(section, CRITERIA, NOTES, DEPENDENCIES))),
    () => fromList('Markdown checkboxes', boxes),
    () => fromTables(tables.filter(hasTaskColumn)),
    () =>
      withIds(bullets, 'letters', 'word').length > 1 &&
      fromList('a Markdown list', withIds(bullets, 'letters', 'word')),
    () => weak[1]!.length > 1 && fromHeadings(narrowed(weak[1]!), true),
    () => fromList('a numbered Markdown list', numbered, true),
    () => fromList('a Markdown list', bullets, true),
    () => fromHeadings(weak.flat(), true),
    () => fromList('a Markdown list', outermost, true),
  ];
  for (const kind of kinds) {
    const found = kind();
    if (found && found.tasks.length > 0) return found;
  }
  return null;
}

function taskName(text: string): Named {
  const named = splitId(text);
  return NO_TASK_ID.test(named.id ?? '') ? { id: null, style: null, title: plainLine(text) } : named;
}

/** In a numbered list, people may give a checkbox only to the items that are done. */
function checklistItems({ items, sectionAt }: Outline): ListItem[] {
  const isStep = ({ number, parent }: ListItem): boolean => number !== null && !parent;
  const ticked = new Set(
    items.filter((item) => isStep(item) && item.box !== null).map(({ start }) => sectionAt[start]),
  );
  return items.filter((item) => item.box !== null || (isStep(item) && ticked.has(sectionAt[item.start])));
}

function rootOf(item: ListItem): ListItem {
  return item.parent ? rootOf(item.parent) : item;
}

/** Whether the tables only give the dependencies of tasks that are checkboxes. */
function repeatsBoxes(tables: Table[], boxes: ListItem[]): boolean {
  const titles = new Set(boxes.map(({ text }) => plainLine(text)));
  return tables.some(({ rows }) => rows.some(({ cells }) => titles.has(plainLine(cells[0] ?? ''))));
}

function declaresNeeds({ lines }: Outline, { start, end }: Span): boolean {
  return lines
    .slice(start, end)
    .some((line) => /^(?! )[-*>_ ]{0,8}(?:depends on|dependencies|blocked by)[*_]{0,2}:/i.test(line));
}

/** Headings without ids are tasks if one of them says what it needs. */
function declaringSiblings(outline: Outline): Section[] {
  const { sections } = outline;
  const first = sections.find(
    (section, at) =>
      section.level > 1 && (sections[at + 1]?.start ?? Infinity) >= section.end && declaresNeeds(outline, section),
  );
  if (
    !first ||
    outline.items.some(
      ({ start }) => start > first.start && declaresNeeds(outline, { start: start + 1, end: start + 2 }),
    )
  )
    return [];
  const siblings = sections.filter(({ parent, level }) => parent === first.parent && level === first.level);
  return siblings.length > 1 && !WORK.test(topicOf(first.text)) ? siblings : [];
}

/** A heading that holds others of its kind, as "Task 1" holds "Task 1.1", is only their title. */
function outermostOf(sections: Section[]): Section[] {
  const idOf = ({ text }: Section): string => splitId(text).id!;
  const isGroup = (outer: Section, next?: Section): boolean =>
    next !== undefined && next.start < outer.end && (outer.level === 1 || idOf(next).startsWith(`${idOf(outer)}.`));
  let end = 0;
  return sections.filter((section, at) => {
    if (section.start < end || isGroup(section, sections[at + 1])) return false;
    end = section.end;
    return true;
  });
}

function taskOf({ lines }: Outline, { start, end }: Span, firstLine: string): FoundTask {
  const { id, title } = taskName(firstLine);
  const body = lines
    .slice(start + 1, end)
    .join('\n')
    .trimEnd();
  const text = [firstLine, body.replace(/\n-{3,}$/, '').trimEnd()].filter(Boolean).join('\n');
  const short = shortTitle(title);
  return { start, end, item: { ...newItem(id ?? (short || firstLine), short, text), verify: verifyIn(text) } };
}

function headingTask(outline: Outline, section: Section): FoundTask {
  const task = taskOf(outline, section, section.text);
  const lines = outline.lines.slice(section.start + 1, section.end);
  const status = lines.flatMap((line) => /^[-*>_ ]{0,8}status[*_]{0,2}:(.*)/i.exec(line)?.[1] ?? [])[0];
  const boxes = lines.flatMap((line) => /^\s*[-*+] \[(.)\]/.exec(line)?.[1] ?? []);
  const isTicked = boxes.length > 0 && boxes.every((box) => /x/i.test(box));
  const isMarked = /✅|\[x\]|^~~|[([](?:done|completed?)[)\]]/i.test(section.text);
  task.item.isDone = isMarked || (status === undefined ? isTicked : saysDone(status));
  return task;
}

/** What is nested in a task is its detail, unless it has an id of the same family, as 2.1 has under 2. */
function listTasks(outline: Outline, items: ListItem[]): FoundTask[] {
  const tasks = new Map<ListItem, FoundTask>();
  for (const listed of items) {
    let outer = listed.parent;
    while (outer && !tasks.has(outer)) outer = outer.parent;
    const group = outer ? tasks.get(outer) : undefined;
    const { id, style } = taskName(listed.text);
    if (group && !(style === 'letters' || id?.startsWith(`${group.number ?? group.item.id}.`))) continue;
    const task = { ...taskOf(outline, listed, listed.text), group, number: id ? null : listed.number };
    task.item.isDone = /x/i.test(listed.box ?? '') || /^(?:~~|✅)/.test(listed.text) || Boolean(group?.item.isDone);
    if (group && group.end > listed.start) Object.assign(group, withEnd(outline, group, outer!.text, listed.start));
    tasks.set(listed, task);
  }
  return [...tasks.values()];
}

function withEnd(outline: Outline, { start, item }: FoundTask, firstLine: string, end: number): FoundTask {
  const task = taskOf(outline, { start, end }, firstLine);
  return { ...task, item: { ...task.item, isDone: item.isDone } };
}

function rowTasks(table: Table): FoundTask[] {
  const columns = columnsOf(table);
  return table.rows.flatMap(({ line, cells }) => {
    const cell = ([at]: number[]): string => cells[at ?? -1] ?? '';
    const [first = '', second = ''] = (columns.title.length > 0 ? columns.title : [columns.id[0] === 0 ? 1 : 0]).map(
      (at) => cells[at]!,
    );
    const named = splitId(first.replace(/^\[.\] /, ''));
    const isOnlyId = /^[A-Z]{0,8}-?\d[\d.]*[a-z]?$/.test(plainLine(first));
    const title = isOnlyId || named.title === '' ? plainLine(second) : named.title;
    const id = plainLine(cell(columns.id)).replace(/^#/, '') || (isOnlyId ? plainLine(first) : (named.id ?? title));
    // A row with one filled cell is a title within the table.
    if (id === '' || (cells.length > 2 && cells.filter(Boolean).length === 1 && cells[0]!.startsWith('**'))) return [];
    const text = cells.flatMap((value, at) => (value ? [`${table.header[at]}: ${value}`] : [])).join('\n');
    const isDone = saysDone(cell(columns.status)) || cells.some((value) => /^\[x\]/i.test(value));
    return [
      {
        start: line,
        end: line + 1,
        item: { ...newItem(id, title, text), isDone, verify: commandIn(cell(columns.verify)) },
      },
    ];
  });
}

/** GSD writes each task as a `<task>` element. */
function elementTasks({ lines }: Outline): FoundTask[] {
  const tasks: FoundTask[] = [];
  let start = -1;
  for (const [at, line] of lines.entries()) {
    if (/^\s*<task[ >]/.test(line)) start = at;
    if (start < 0 || !line.includes('</task>')) continue;
    const text = lines.slice(start, at + 1).join('\n');
    const inside = (tag: string): string => text.split(`<${tag}>`)[1]?.split(`</${tag}>`)[0]?.trim() ?? '';
    const { id, title } = splitId(inside('name'));
    const verify = commandIn((inside('automated') || inside('verify')).replaceAll('&amp;', '&'));
    tasks.push({
      start,
      end: at + 1,
      item: { ...newItem(id ?? (title || String(tasks.length + 1)), title, text), verify },
    });
    start = -1;
  }
  return tasks;
}
