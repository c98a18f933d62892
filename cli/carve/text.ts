import { CARVING_FILE } from '../../engine/procedures.js';
import { counted, oneLine, shellWord } from '../../engine/text.js';
import type { CarvingReport, LeftOutReason } from '../../procedures/carve/carving.js';
import { table } from '../terminal/text.js';

const MOST_LISTED = 10;
const REASONS: Record<LeftOutReason, string> = {
  fails: 'they fail before carving',
  flaky: 'they are flaky',
  'needs-removed-file': 'they need built output, which holds the answer',
  'in-source': 'they are written in the source, which the agent can edit',
  'order-dependent': 'their result depends on the order in which units are built',
};

export function carvingLines(
  { units, edges, layers, width, leftOut, kept, removedFiles }: CarvingReport,
  folder: string,
): string[] {
  const rows = units.map(({ id, functions, tests, needs }) => [
    id,
    `${functions.length}`,
    `${tests.length}`,
    oneLine(needs.join(', '), 70),
  ]);
  const guards = units.flatMap((unit) => unit.guards).length;
  const omitted = Object.entries(REASONS).flatMap(([reason, why]) => {
    const tests = leftOut.filter((left) => left.reason === reason).map(({ test }) => test);
    return list(`${counted(tests.length, 'test')} left out, since ${why}:`, tests);
  });
  const word = shellWord(folder);
  return [
    ...table([['Unit', 'Functions', 'Tests', 'Needs'], ...rows]),
    '',
    `Carved ${counted(units.length, 'unit')} in ${counted(layers, 'layer')}, the widest of ${width}, with ${counted(edges.length, 'edge')} and ${counted(guards, 'guard')}.`,
    `Functions that stay in the base: ${kept.atImport.length} that run at import, ${kept.untested.length} that no test needs, and ${kept.unprobed.length} without which the suite hangs or does not compile.`,
    ...omitted,
    ...list('Removed, as built output or a copy of the answer:', removedFiles),
    '',
    'If the library is public, an agent with --network open, or with --allow-host for a registry or a code host, can download the answer.',
    `${CARVING_FILE} in the task has these lists and the evidence. Next:`,
    '',
    `  pawl check ${word} --strict`,
    `  pawl run ${word} --agent oracle`,
  ];
}

function list(heading: string, items: readonly string[]): string[] {
  const more = items.length > MOST_LISTED ? [`and ${items.length - MOST_LISTED} more`] : [];
  return items.length > 0
    ? [heading, ...[...items.slice(0, MOST_LISTED), ...more].map((item) => `  ${oneLine(item, 150)}`)]
    : [];
}
