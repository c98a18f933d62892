import type { Comparison, Difference } from '../../traces/comparison/comparison.js';
import type { Gap, IsolationGap } from '../../traces/comparison/isolation-gap.js';
import type { PairedTest } from '../../traces/comparison/paired-test.js';
import { METRIC_NAMES, NO_INTERVAL, points, pText, TEST_NOTE, verdictOf } from '../../traces/comparison/words.js';
import { counted, percent } from '../../traces/figures.js';

interface TestTable {
  title: string;
  note: string;
  rows: string[][];
}

const TEST = ['95% interval', 'p', 'Holm p', 'Verdict'];
const DIFFERENCE = ['Against', 'Metric', 'Tasks', 'Difference', ...TEST];
const GAP = ['Units', 'Alone', 'In the long run', 'Tested over', 'Gap', ...TEST, 'Blocked'];
const BLOCKED_NOTE =
  'Blocked units were resolved alone, but a failed prerequisite kept the long run from testing them. They are in the gap.';

/** The tables of paired tests. Some may have no row but their heading. */
export function testTables({ differences, effects, isolationGaps }: Comparison): TestTable[] {
  return [
    {
      title: 'Paired differences',
      note: `In percentage points, over the tasks that both runs scored.\n${TEST_NOTE}`,
      rows: [['Run', ...DIFFERENCE], ...differences.map(differenceCells)],
    },
    {
      title: 'Main effects',
      note: "In percentage points, averaged over the other factors' levels. Holm p allows for all the tests in this table.",
      rows: [
        ['Factor', 'Level', ...DIFFERENCE],
        ...effects.map((effect) => [effect.factor, ...differenceCells(effect)]),
      ],
    },
    ...gapTables(isolationGaps),
  ];
}

function gapTables(gaps: IsolationGap[]): TestTable[] {
  // With one pair of runs, their names need no repeating in every row.
  const namesHeading = gaps.length > 1 ? ['Run', 'Against'] : [];
  const names = ({ isolated, continuous }: IsolationGap): string[] => (gaps.length > 1 ? [isolated, continuous] : []);
  const caveat = (all: Gap[]): string =>
    all.some(({ over }) => over === 'units')
      ? '\nWith fewer than six tasks the test is over units. One failure can block many of them, so it may be too sure.'
      : '';
  return [
    {
      title: 'Isolation gap',
      note: `The share of units resolved alone, less the share done in the long run, in percentage points.\n${BLOCKED_NOTE}${caveat(gaps)}`,
      rows: [
        ['Run', 'Against', ...GAP],
        ...gaps.map((gap) => [gap.isolated, gap.continuous, ...gapCells(gap, gap.mixed)]),
      ],
    },
    {
      title: 'Isolation gap by layer',
      note: `Units in layer 0 have no prerequisites. Holm p allows for all the layers of a pair of runs.${caveat(gaps.flatMap(({ byLayer }) => byLayer))}`,
      rows: [
        [...namesHeading, 'Layer', ...GAP],
        ...gaps.flatMap((gap) => gap.byLayer.map((own) => [...names(gap), String(own.layer), ...gapCells(own, null)])),
      ],
    },
    {
      title: 'Units resolved alone but failed in the long run',
      note: "The shares are of each unit's attempts. The cause is the long run's.",
      rows: [
        [...namesHeading, 'Task', 'Unit', 'Layer', 'Alone', 'In the long run', 'Cause'],
        ...gaps.flatMap((gap) =>
          gap.lostUnits.map(({ task, unit, layer, alone, inLongRun, cause }) => [
            ...names(gap),
            ...[task, unit, String(layer), percent(alone), percent(inLongRun), cause ?? '–'],
          ]),
        ),
      ],
    },
  ];
}

function differenceCells(difference: Difference): string[] {
  const { a, b, metric, tasks, mixed } = difference;
  return [b, a, METRIC_NAMES[metric], String(tasks), ...testCells(difference, verdictOf(difference), mixed)];
}

function gapCells(gap: Gap, mixed: Difference['mixed']): string[] {
  const over = gap.over === 'tasks' ? counted(gap.tasks, 'task') : counted(gap.units, 'unit');
  const verdict = verdictOf(gap, gap.difference > 0 ? 'better alone' : 'worse alone');
  return [
    String(gap.units),
    percent(gap.alone),
    percent(gap.inLongRun),
    over,
    ...testCells(gap, verdict, mixed),
    percent(gap.blocked),
  ];
}

function testCells(test: PairedTest, verdict: string, mixed: Difference['mixed']): string[] {
  return [
    points(test.difference),
    test.intervalSupported ? `[${test.interval.map(points).join(', ')}]` : NO_INTERVAL,
    pText(test.p),
    pText(test.pHolm),
    mixed ? `${verdict} (mixes ${mixed})` : verdict,
  ];
}
