import type { Findings } from './findings.js';
import { type Block, identity, newBlock, newPoint, type TapPoint } from './tap-syntax.js';

interface Level {
  block: Block;
  /** The name in a `# Subtest:` line whose result is still to come. */
  awaited: string | null;
  /** Its parent came first, and ended in `{`. */
  braced: boolean;
}

/** A closing plan that the numbering runs on past was printed by something else. */
function continuesPastPlan({ planLeads, points }: Block, { number, glued }: TapPoint): boolean {
  return !planLeads && !glued && number !== null && number <= points.length + 1;
}

/** Sorts points and plans into streams, and subtests under their parents. */
export class TapTree {
  readonly streams: Block[] = [];
  private levels: Level[] = [];

  constructor(private readonly findings: Findings) {}

  get stream(): Block | undefined {
    return this.streams.at(-1);
  }

  startStream(declared: boolean): void {
    this.closeBelow(0);
    this.findings.keep('');
    const block = newBlock(declared);
    this.streams.push(block);
    this.levels = [{ block, awaited: null, braced: false }];
  }

  introduce(depth: number, name: string): void {
    this.closeBelow(depth);
    const level = this.level(depth);
    level.awaited = name;
    level.block.introduces = true;
  }

  plan(depth: number, count: number): void {
    this.closeBelow(depth);
    if (depth === 0 && this.stream?.plan !== null) this.startStream(false);
    const { block } = this.level(depth);
    block.plan = count;
    block.planLeads = block.points.length === 0;
  }

  point(depth: number, point: TapPoint): void {
    if (depth === 0 && this.beginsStream(point)) this.startStream(false);
    this.closeBelow(depth + 1);
    const level = this.level(depth);
    point.subtests = this.takeSubtests(depth);
    level.awaited = null;
    if (continuesPastPlan(level.block, point)) level.block.plan = null;
    this.append(level.block, point);
  }

  /** Makes the lines that follow the subtests of this point. */
  openBrace(depth: number, parent: TapPoint): void {
    parent.name = parent.name.replace(/ ?\{$/, '');
    parent.subtests = newBlock(true);
    this.levels[depth + 1] = { block: parent.subtests, awaited: null, braced: true };
  }

  /** Ends the deeper blocks. Those whose parent never reported keep the name that it was introduced by. */
  closeBelow(depth: number): void {
    for (let parent = this.levels.length - 2; parent >= depth; parent--) {
      const level = this.level(parent);
      const subtests = this.takeSubtests(parent);
      if (subtests && level.awaited !== null) {
        this.append(level.block, { ...newPoint(this.findings.keep(level.awaited), 'failed'), subtests });
      } else if (subtests) this.discard(subtests);
    }
  }

  private append(block: Block, point: TapPoint): void {
    block.points.push(point);
    block.seen.add(identity(point));
  }

  /** Not every runner prints a version, so a first point after a finished stream starts one too. */
  private beginsStream(point: TapPoint): boolean {
    const { stream } = this;
    if (!stream || stream.plan === null || point.number !== 1) return false;
    if (stream.declared && stream.seen.has(identity(point))) return false;
    return !stream.planLeads || stream.points.length >= stream.plan;
  }

  private level(depth: number): Level {
    if (this.levels.length === 0) this.startStream(false);
    const existing = this.levels[depth];
    if (existing) return existing;
    const level = { block: newBlock(this.level(depth - 1).awaited !== null), awaited: null, braced: false };
    this.levels.push(level);
    return level;
  }

  private takeSubtests(depth: number): Block | null {
    const [child] = this.levels.splice(depth + 1);
    if (!child || child.braced) return null;
    if (child.block.declared || child.block.plan !== null) return child.block;
    this.discard(child.block);
    return null;
  }

  /** Indented results that belong to no test are log lines, but a failure among them is not let go. */
  private discard(block: Block): void {
    const failure = block.points.find(({ verdict }) => verdict === 'failed');
    if (failure) this.findings.gap('', `a failure belongs to no test: ${failure.name}`);
  }
}
