import { compact, counted, dollars, listed } from '../../engine/text.js';
import type { TrialRecord } from '../../traces/record.js';
import type { Colours } from './text.js';

const BAR_CELLS = 20;

/** Where a trial stands, as the cells of one row. */
export function progressCells(record: TrialRecord, paint: Colours): string[] {
  const { header, standing, line } = record;
  if (standing.checkpoints === 0) return [paint.dim('preparing')];
  const { frontier, regressions, obligations } = line.ledger;
  const [held, regressed, ready, sealed] = [frontier.held(), frontier.regressed(), frontier.ready(), frontier.sealed()];
  const tested = held.length + regressed.length + ready.length + sealed.length;
  const open = record.openRegressions().length;

  let [units, cells] = [0, 0];
  const segment = (count: number, cell: string): string => {
    const from = cells;
    cells = Math.round(((units += count) / tested) * BAR_CELLS);
    return cell.repeat(cells - from);
  };
  const bar =
    paint.green(segment(held.length, '█')) +
    paint.red(segment(regressed.length, '▓')) +
    paint.cyan(segment(ready.length, '▒')) +
    paint.dim(segment(sealed.length, '░'));
  return [
    `round ${standing.rounds}`,
    `${bar} ${held.length}/${tested}`,
    `${obligations - open}/${obligations} held`,
    (open > 0 ? paint.red : paint.dim)(counted(regressions.length, 'regression')),
    ...(standing.spent.steps > 0
      ? [paint.dim(standing.spent.cost > 0 ? dollars(standing.spent.cost) : `${compact(standing.spent.tokens)} tokens`)]
      : []),
    ready.length > 0
      ? paint.cyan(
          `frontier: ${listed(
            ready.map((unit) => header.task.units[unit]!.id),
            3,
          )}`,
        )
      : '',
  ];
}
