import type { TrialData, TrialUnit } from '../../data/trial.js';
import { shortened } from '../ui/shortened.js';

const SIZE = { tallestRow: 22, allRows: 640, widestColumn: 120, letter: 7.3, longestName: 34, reach: 7 };
/** Up to this many rows, each is tall enough for its name. */
const NAMED = { rows: 150, height: 16 };
/** On a narrow screen, the names take no more of the width than this. */
const NAMES_SHARE = 0.45;
/** Above the cells: a lane for rounds, and one for compactions and rollbacks. */
export const LANE = 18;

/** Where things are in the grid, in CSS pixels. All of it is always on show, however thin that makes a cell. */
export class GridGeometry {
  readonly rows: TrialUnit[];
  readonly rowOf: Map<string, number>;
  readonly left: number;
  readonly top: number;
  readonly rowHeight: number;
  readonly columnWidth: number;
  readonly height: number;
  private readonly letters: number;

  constructor(
    readonly data: TrialData,
    readonly width: number,
  ) {
    this.rows = data.units.filter(({ tested }) => tested);
    this.rowOf = new Map(this.rows.map(({ id }, row) => [id, row]));
    const letters = this.rows.reduce((most, { id }) => Math.max(most, id.length), 'round'.length);
    this.letters = Math.min(letters, SIZE.longestName, Math.floor((width * NAMES_SHARE) / SIZE.letter));
    this.left = Math.ceil(this.letters * SIZE.letter) + 12;
    this.top = LANE * (data.compactions.length + data.rollbacks.length > 0 ? 2 : 1) + 2;
    const share = Math.max(SIZE.allRows / this.rows.length, this.rows.length <= NAMED.rows ? NAMED.height : 0);
    this.rowHeight = Math.min(SIZE.tallestRow, Math.floor(share) || share);
    this.columnWidth = Math.min(SIZE.widestColumn, Math.max(1, width - this.left - SIZE.reach) / data.rounds.length);
    this.height = Math.ceil(this.y(this.rows.length)) + SIZE.reach;
  }

  x(checkpoint: number): number {
    return this.left + checkpoint * this.columnWidth;
  }

  y(row: number): number {
    return this.top + row * this.rowHeight;
  }

  nameOf(row: number): string {
    return shortened(this.rows[row]!.id, this.letters);
  }

  /** `regression` is the one whose mark is under the point, or -1. */
  find(x: number, y: number): { at?: number; unit?: TrialUnit; regression: number } {
    const at = Math.floor((x - this.left) / this.columnWidth);
    let nearest = { regression: -1, distance: SIZE.reach + 2 };
    for (const [regression, { unit, brokeAt }] of this.data.regressions.entries()) {
      const distance = Math.hypot(this.x(brokeAt + 0.5) - x, this.y(this.rowOf.get(unit)! + 0.5) - y);
      if (distance < nearest.distance) nearest = { regression, distance };
    }
    return {
      at: at >= 0 && at < this.data.rounds.length ? at : undefined,
      unit: this.rows[Math.floor((y - this.top) / this.rowHeight)],
      regression: nearest.regression,
    };
  }
}
