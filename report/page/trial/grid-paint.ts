import type { UnitState } from '../../../dags/ledger.js';
import { MARKS } from '../ui/marks.js';
import { colour } from '../ui/theme.js';
import { LANE, type GridGeometry } from './grid-geometry.js';

type Pen = CanvasRenderingContext2D;

export const SIGNS = { claim: '◆', compaction: '▼', rollback: '↶' };
const TILE = 6;
const NAME_HEIGHT = 14;

export function paintGrid(canvas: HTMLCanvasElement, grid: GridGeometry): void {
  canvas.width = grid.width * devicePixelRatio;
  canvas.height = grid.height * devicePixelRatio;
  const pen = canvas.getContext('2d')!;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `12px ${colour('mono')}`;
  pen.textBaseline = 'middle';
  paintGuides(pen, grid);
  paintStates(pen, grid);
  paintNames(pen, grid);
  paintRounds(pen, grid);
  paintFork(pen, grid);
  paintMarks(pen, grid);
}

/** A line along each row leads the eye from a name across the checkpoints at which its unit was sealed. */
function paintGuides(pen: Pen, grid: GridGeometry): void {
  if (grid.rowHeight < NAME_HEIGHT) return;
  pen.fillStyle = colour('quiet-soft');
  const width = grid.x(grid.data.rounds.length) - grid.left;
  for (const row of grid.rows.keys()) pen.fillRect(grid.left, Math.floor(grid.y(row + 0.5)), width, 1);
}

/** Each state has a texture of its own, which tells it where a cell is too small for a sign. */
function textureOf(pen: Pen, state: UnitState): CanvasPattern {
  const tile = new OffscreenCanvas(TILE, TILE);
  const brush = tile.getContext('2d')!;
  const { tone } = MARKS[state];
  brush.fillStyle = colour(`${tone}-soft`);
  brush.fillRect(0, 0, TILE, TILE);
  brush.fillStyle = colour(tone);
  brush.globalAlpha = state === 'done' ? 0.4 : 0.75;
  if (state === 'done') brush.fillRect(0, 0, TILE, TILE);
  if (state === 'ready') brush.fillRect(2, 2, 1, 1);
  if (state === 'flaky') brush.fillRect(0, 0, 2, TILE);
  if (state === 'regressed') for (let step = 0; step <= TILE; step++) brush.fillRect(step - 1, TILE - step - 1, 2, 1);
  return pen.createPattern(tile, 'repeat')!;
}

function paintStates(pen: Pen, grid: GridGeometry): void {
  const { rows, rowHeight, columnWidth, data } = grid;
  const height = rowHeight > 8 ? rowHeight - 2 : rowHeight;
  // Trouble is painted last, and at least two pixels wide, so that a short spell shows in a long trial.
  for (const state of ['ready', 'done', 'flaky', 'regressed'] as const) {
    pen.fillStyle = textureOf(pen, state);
    const least = state === 'flaky' || state === 'regressed' ? 2 : 0;
    for (const [row, { changes }] of rows.entries()) {
      for (const [index, change] of changes.entries()) {
        if (change.state !== state) continue;
        const [from, to] = [change.at, changes[index + 1]?.at ?? data.rounds.length].map((at) =>
          Math.round(grid.x(at)),
        );
        pen.fillRect(from!, grid.y(row) + (rowHeight - height) / 2, Math.max(least, to! - from!), height);
      }
    }
  }
  const allRows = rows.length * rowHeight;
  pen.fillStyle = colour('card');
  if (columnWidth > 10) for (const at of data.rounds.keys()) pen.fillRect(Math.round(grid.x(at)), grid.top, 1, allRows);
  pen.globalAlpha = 0.55;
  for (const at of data.undone) pen.fillRect(grid.x(at), grid.top, columnWidth, allRows);
  pen.globalAlpha = 1;
}

function paintNames(pen: Pen, grid: GridGeometry): void {
  pen.textAlign = 'right';
  pen.fillStyle = colour('text');
  const stride = Math.ceil(NAME_HEIGHT / grid.rowHeight);
  for (let row = 0; row < grid.rows.length; row += stride)
    pen.fillText(grid.nameOf(row), grid.left - 8, grid.y(row + 0.5));
  pen.fillStyle = colour('muted');
  pen.fillText('round', grid.left - 8, LANE / 2);
}

function paintRounds(pen: Pen, grid: GridGeometry): void {
  const { rounds } = grid.data;
  pen.textAlign = 'left';
  pen.fillStyle = colour('muted');
  let free = 0;
  for (const [at, round] of rounds.entries()) {
    if (round === 0 || round === rounds[at - 1]) continue;
    const x = Math.round(grid.x(at));
    pen.fillRect(x, LANE - 3, 1, 4);
    if (x < free) continue;
    pen.fillRect(x, 0, 1, grid.y(grid.rows.length));
    pen.fillText(String(round), x + 4, LANE / 2 - 1);
    free = x + pen.measureText(String(round)).width + 14;
  }
}

/** Fades the checkpoints that a fork has from its original, and draws a line where its own begin. */
function paintFork(pen: Pen, grid: GridGeometry): void {
  const { forkedFrom } = grid.data.result;
  if (!forkedFrom) return;
  const [end, bottom] = [grid.x(forkedFrom.startsAt + 1), grid.y(grid.rows.length)];
  pen.fillStyle = colour('card');
  pen.fillRect(grid.left, 0, end - grid.left, LANE);
  pen.globalAlpha = 0.45;
  pen.fillRect(grid.left, grid.top, end - grid.left, bottom - grid.top);
  pen.globalAlpha = 1;
  pen.fillStyle = colour('link');
  pen.fillRect(end - 2, 0, 3, bottom);
  pen.textAlign = 'right';
  if (pen.measureText('original').width + 6 < end - grid.left) pen.fillText('original', end - 6, LANE / 2 - 1);
}

function paintMarks(pen: Pen, grid: GridGeometry): void {
  const { claims, compactions, rollbacks, regressions } = grid.data;
  const { rowHeight, columnWidth, rowOf } = grid;
  const isRoomy = rowHeight >= NAME_HEIGHT;
  const font = colour('mono');
  pen.textAlign = 'center';
  pen.fillStyle = colour('text');
  pen.font = `14px ${font}`;
  const aside = columnWidth > 30 ? 8 : 0;
  for (const at of compactions) pen.fillText(SIGNS.compaction, grid.x(at + 0.5) - aside, LANE * 1.5);
  for (const at of rollbacks) pen.fillText(SIGNS.rollback, grid.x(at + 0.5) + aside, LANE * 1.5);
  pen.font = `${isRoomy ? 16 : 7}px ${font}`;
  for (const { unit, at } of claims)
    if (rowOf.has(unit))
      pen.fillText(SIGNS.claim, grid.x(at) + Math.min(9, columnWidth / 2), grid.y(rowOf.get(unit)! + 0.5));

  const [bad, card] = [colour('bad'), colour('card')];
  pen.font = `bold ${isRoomy ? 14 : 10}px ${font}`;
  for (const { unit, brokeAt } of regressions) {
    const [x, y] = [grid.x(brokeAt + 0.5), grid.y(rowOf.get(unit)! + 0.5)];
    pen.fillStyle = bad;
    pen.beginPath();
    pen.arc(x, y, isRoomy ? 8 : 5, 0, 2 * Math.PI);
    pen.fill();
    pen.fillStyle = card;
    pen.fillText(MARKS.regressed.sign, x, y + 0.5);
  }
}
