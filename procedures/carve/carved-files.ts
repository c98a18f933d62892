import type { Blobs } from '../../store/blobs.js';
import { textsOf } from '../../store/texts.js';
import type { Tree } from '../../store/tree.js';
import { CopyFinder } from '../../tasks/fairness/copies.js';
import { linesOf } from '../task-making/lines.js';
import type { CarvedUnit } from './carving.js';
import { render, type CutFile } from './cutting/cut-file.js';
import type { Piece } from './cutting/cut.js';
import { withTexts, type Project } from './project.js';

const PROSE = /\.(md|mdx|rst|txt|adoc)$|^readme$/i;
const MIN_QUOTED_LENGTH = 8;

/** A project with its units' pieces cut out. */
export class CarvedFiles {
  readonly files: CutFile[];
  readonly pieces: Map<string, Piece>;
  /** Finds the code of those pieces. */
  readonly finder: CopyFinder;

  constructor(
    private readonly project: Project,
    units: readonly CarvedUnit[],
    private readonly blobs: Blobs,
  ) {
    const unitOf = new Map(
      units.flatMap(({ id, functions, helpers }) => [...functions, ...helpers].map((piece) => [piece, id])),
    );
    this.files = project.cut.files({ unitOf, helpers: new Set(units.flatMap(({ helpers }) => helpers)) });
    this.pieces = new Map(project.cut.pieces.filter(({ id }) => unitOf.has(id)).map((piece) => [piece.id, piece]));
    this.finder = new CopyFinder(new Map([...this.pieces].map(([id, { code }]) => [id, code])));
  }

  /** The workspace with these units' gold in it. */
  with(units: ReadonlySet<string>): Promise<Tree> {
    const isBuilt = (unit: string): boolean => units.has(unit);
    const present = this.files.filter(({ isNew, slots }) => !isNew || slots.some(({ unit }) => isBuilt(unit)));
    return withTexts(
      this.project.start,
      this.blobs,
      new Map(present.map((file) => [file.path, render(file, isBuilt)])),
    );
  }

  /** What the agent starts from. Where the documentation quotes a piece, those lines are taken out. */
  async base(): Promise<Tree> {
    const base = await this.with(new Set());
    const edited = new Map<string, string>();
    for (const [path, text] of await textsOf(base, this.blobs, (path) => PROSE.test(path))) {
      if (this.files.some((file) => file.path === path)) continue;
      const quoted = this.finder.foundIn(text).flatMap((id) => linesOf(this.pieces.get(id)?.code ?? ''));
      const lines = new Set(quoted.map((line) => line.trim()).filter(({ length }) => length >= MIN_QUOTED_LENGTH));
      if (lines.size > 0)
        edited.set(
          path,
          linesOf(text)
            .filter((line) => !lines.has(line.trim()))
            .join(''),
        );
    }
    return withTexts(base, this.blobs, edited);
  }
}
