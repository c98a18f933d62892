import { InputError } from '../../dags/input-error.js';
import { isObject, tryJsonWithComments, valueAt } from '../json.js';
import { readDrawing } from './drawing.js';
import { bareLine, plainLine } from './item-text.js';
import type { Linker } from './linker.js';
import { columnsOf } from './markdown-tables.js';
import { DEPENDENCIES, topicOf } from './markdown-tasks.js';
import { headingsAt, type Outline, type Span, type Table } from './markdown.js';
import { readLooseStatement } from './statements.js';
import { readKeyedLinks, wavesIn } from './tracker-links.js';

const WAVE = /^(?:wave|batch) ?(\d+)\b/i;
const LOOSE_WAVE = /^(?:wave|batch|layer|level|round|stage|group|phase|step) ?(\d+)\b/i;
const BOX_DRAWING = /[│├└┌┐┘┬┴┼┤↓▼↘↙]|^\s*[|v\\/]\s*$|\+--|--\+/;

export const placeOf = (line: number): string => `line ${line + 1}`;

/** Reads the dependencies that a document states apart from its tasks: in prose, tables, waves and drawings. */
export class DocumentLinks {
  private readonly waves = new Map<number, string[]>();

  constructor(
    private readonly outline: Outline,
    private readonly linker: Linker,
  ) {}

  /** The ids of each wave, in order. */
  get orderedWaves(): string[][] {
    return [...this.waves].sort(([a], [b]) => a - b).map(([, ids]) => ids);
  }

  /** A task under a heading such as "Wave 2" is in that wave. */
  placeTask(id: string, line: number): void {
    const wave = this.waveAbove(line);
    if (wave) this.addToWave(wave, [id]);
  }

  readLine(line: number): void {
    const text = this.outline.lines[line]!;
    if (text.trim() === '') return;
    const [bare, place, isInSection] = [bareLine(text), placeOf(line), this.isInSection(line)];
    const wave = (isInSection ? LOOSE_WAVE : WAVE).exec(bare);
    const listed = wave
      ? bare
          .slice(wave[0].length)
          .replace(/^ ?\([^()]*\)/, '')
          .replace(/^[^:]*:|^[ —–-]+/, '')
      : bare;
    const number = wave?.[1] ?? (/^\s*[-*+] /.test(text) ? this.waveAbove(line) : undefined);
    const { ids = [], unknown = [] } = number ? this.linker.references.resolve(listed) : {};
    if (number && ids.length > 0 && !/→|->/.test(listed)) {
      this.addToWave(number, ids);
      for (const name of unknown.filter((name) => /\d/.test(name))) this.linker.notUnderstood(place, name);
    } else if (this.outline.sectionAt[line]?.start !== line)
      readLooseStatement(this.linker, { text, place }, isInSection);
  }

  /** `owners` has the task on each line, for a table whose rows are the tasks. */
  readTable(table: Table, owners: ReadonlyMap<number, string>): void {
    const { needs, blocks, wave, id, title } = columnsOf(table);
    if (needs.length + blocks.length + wave.length === 0) return;
    const subject = id[0] ?? title[0] ?? (wave[0] === 0 ? 1 : 0);
    for (const { line, cells } of table.rows) {
      const own = owners.get(line);
      const ids = own ? [own] : this.linker.references.resolve(cells[subject] ?? '').ids;
      const number = /\d+/.exec(cells[wave[0] ?? -1] ?? '')?.[0];
      if (ids.length === 0) this.linker.notUnderstood(placeOf(line), cells.join(' | '));
      else if (number) this.addToWave(number, ids);
      if (ids.length === 0 || (!own && wave[0] === 0)) continue;
      for (const at of needs) this.linker.declare(ids, 'needs', cells[at]!.replace(/<br ?\/?>/g, ','), placeOf(line));
      for (const at of blocks) this.linker.declare(ids, 'blocks', cells[at]!, placeOf(line));
    }
  }

  /** A fence within a task is its code, unless it clearly is about the tasks. */
  readFence({ start, end }: Span, isInTask: boolean): void {
    const lines = this.outline.lines.slice(start + 1, end).filter((line) => !/^\s*(?:```|~~~)/.test(line));
    const [place, isInSection] = [placeOf(start), !isInTask && this.isInSection(start)];
    const data =
      isInTask && !lines.some((line) => line.includes('"waves"')) ? undefined : tryJsonWithComments(lines.join('\n'));
    if (isObject(data) && (isInSection || valueAt(data, 'waves'))) {
      const before = this.linker.edges.length;
      const waves = wavesIn(this.linker, data, place);
      for (const [at, ids] of waves.entries()) this.addToWave(String(at), ids);
      readKeyedLinks(this.linker, valueAt(data, 'dependencies') ?? (waves.length > 0 ? {} : data), place);
      if (waves.length === 0 && this.linker.edges.length === before) this.linker.notUnderstood(place, lines.join(' '));
    } else if (this.readDrawnEdges(lines, place, isInSection) || isInTask) return;
    else if (lines.some((line) => BOX_DRAWING.test(line.slice(0, 500)) || line.includes('"waves"'))) {
      const isAboutTasks = isInSection || lines.some((line) => /\bTask \d|\bT\d{2}|"waves"/.test(line));
      if (isAboutTasks)
        this.linker.warnings.push(
          `${place}: this block seems to show dependencies, but was not understood. Write them as "3 depends on 1, 2", or in Mermaid.`,
        );
    } else if (isInSection) for (let line = start + 1; line < end - 1; line++) this.readLine(line);
  }

  /** Returns whether the lines are Mermaid or DOT. A drawing of something else than the tasks adds no edge. */
  private readDrawnEdges(lines: string[], place: string, isInSection: boolean): boolean {
    let drawing;
    try {
      drawing = readDrawing(lines);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.linker.warnings.push(`${place}: the drawing was left out: ${error.message}`);
      return true;
    }
    if (!drawing) return false;
    const { references } = this.linker;
    const { nodes, texts, edges } = drawing;
    const idsOf = (node: string, at: number): string[] => {
      // An item's own id counts for more than a label that happens to be another's title.
      if (/\d/.test(node) && references.positionOf(node) !== undefined && !/\d/.test(texts?.[at] ?? '')) return [node];
      const { ids } = references.resolve(
        plainLine(texts?.[at] ?? '')
          .replace(/<br.*/, '')
          .replace(/^(\d[\d.]*) /, 'task $1 '),
      );
      return ids.length > 0 ? ids : (references.exactly(node) ?? references.exactly(node.replaceAll('_', '.')) ?? []);
    };
    const named = new Map(nodes.map((node, at) => [node, idsOf(node, at)]));
    const unknown = nodes.filter((node) => named.get(node)!.length === 0);
    if (unknown.length * 2 <= nodes.length) {
      for (const [from, to] of edges) this.linker.relate(named.get(from)!, 'blocks', named.get(to)!);
      for (const id of [...named.values()].flat()) this.linker.declared.add(id);
      for (const node of unknown) this.linker.notUnderstood(place, node);
    } else if (isInSection || unknown.length < nodes.length || !this.linker.statesAny) {
      this.linker.warnings.push(`${place}: the drawing was left out, as most of its nodes name no task.`);
    }
    return true;
  }

  private isInSection(line: number): boolean {
    const isLabel = (text: string): boolean => !/^\s*[-*+] /.test(text) && DEPENDENCIES.test(topicOf(text));
    const isLabelled = this.outline.lines.slice(Math.max(0, line - 2), line).some(isLabel);
    return isLabelled || headingsAt(this.outline, line).some(({ text }) => DEPENDENCIES.test(topicOf(text)));
  }

  private waveAbove(line: number): string | undefined {
    return headingsAt(this.outline, line).flatMap(({ text }) => WAVE.exec(topicOf(text))?.[1] ?? [])[0];
  }

  private addToWave(number: string, ids: readonly string[]): void {
    const members = this.waves.get(Number(number)) ?? [];
    this.waves.set(Number(number), members);
    for (const id of ids) members.push(id);
  }
}
