import type { ColumnDef } from '@tanstack/react-table';
import prettyMs from 'pretty-ms';
import { compact, dollars, percent } from '../../../traces/figures.js';
import type { TrialTableRow } from '../../data/run.js';
import { RouteLink } from '../route.js';
import { Mark } from '../ui/marks.js';
import { ShareBar } from './interval.js';

type FigureField = 'reward' | 'testPassRate' | 'regressions' | 'rounds' | 'agentTimeMs' | 'tokens' | 'cost';

const FIGURES: [field: FigureField, header: string, format: (value: number) => string][] = [
  ['reward', 'Reward', (reward) => String(Number(reward.toFixed(3)))],
  ['testPassRate', 'Tests', percent],
  ['regressions', 'Regressions', String],
  ['rounds', 'Rounds', String],
  ['agentTimeMs', 'Agent time', (ms) => prettyMs(ms, { unitCount: 2 })],
  ['tokens', 'Tokens', compact],
  ['cost', 'Cost', dollars],
];

export function isFigure(column: string): boolean {
  return FIGURES.some(([field]) => field === column);
}

/** What is unknown is `undefined` to the table, which sorts it last either way. */
export function trialColumns(run: string): ColumnDef<TrialTableRow>[] {
  return [
    {
      id: 'trial',
      accessorKey: 'trial',
      header: 'Trial',
      sortingFn: 'alphanumeric',
      cell: ({ row: { original } }) => <RouteLink to={{ run, trial: original.trial }}>{original.trial}</RouteLink>,
    },
    { id: 'outcome', accessorKey: 'outcome', header: 'Outcome', cell: ({ row }) => <Mark of={row.original.outcome} /> },
    { id: 'stop', accessorFn: ({ stop }) => stop ?? '–', header: 'Stop' },
    {
      id: 'units',
      accessorFn: ({ unitPassRate }) => unitPassRate ?? undefined,
      header: 'Units done',
      sortUndefined: 'last',
      enableGlobalFilter: false,
      cell: ({ row: { original } }) => (
        <span className="overview-units">
          <ShareBar rate={original.unitPassRate ?? 0} />
          {original.units > 0 ? `${original.unitsDone} of ${original.units}` : percent(original.unitPassRate)}
        </span>
      ),
    },
    ...FIGURES.map(([field, header, format]): ColumnDef<TrialTableRow> => ({
      id: field,
      accessorFn: (row) => row[field] ?? undefined,
      header,
      sortUndefined: 'last',
      enableGlobalFilter: false,
      cell: ({ row: { original } }) => (original[field] === null ? '–' : format(original[field])),
    })),
  ];
}
