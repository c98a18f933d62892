import prettyMs from 'pretty-ms';
import type { ImplementDryRun } from '../../engine/implement/start.js';
import { nameOf, noteOn, progressOf } from '../../engine/procedures.js';
import { counted, dollars, oneLine, printable, shortHash } from '../../engine/text.js';
import type { Implementation, ItemResult } from '../../procedures/implement/result.js';
import { colours, table } from '../terminal/text.js';

export function implementationLines(implementation: Implementation): string[] {
  const { green, yellow, red, dim, bold } = colours(process.stdout);
  const { items, branch, start, tip } = implementation;
  const markOf = ({ state, commit, verifiedBy }: ItemResult): string => {
    if (commit) return verifiedBy ? green('✓ merged') : yellow('! merged');
    return state === 'given-up' ? red('✗ given up') : dim(`· ${state}`);
  };
  const rows = items
    .filter(({ state }) => state !== 'ticked')
    .map((item) => [
      markOf(item),
      shortHash(item.commit ?? ''),
      oneLine(nameOf(item), 50),
      dim(oneLine(noteOn(item), 160)),
    ]);
  const allowed = items.flatMap((item) =>
    item.allowed.map((loss) => `${yellow('!')} Let through in ${oneLine(item.id, 50)}: ${oneLine(loss)}`),
  );
  return [
    `${bold(oneLine(branch))}: ${progressOf(implementation)}`,
    '',
    ...table(rows, '  '),
    ...allowed,
    ...(tip === start
      ? []
      : ['', `${dim('Read the new commits with:')} git log -p ${shortHash(start)}..${oneLine(branch)}`]),
  ];
}

export function dryRunLines({
  branch,
  start,
  units,
  skipped,
  setup,
  build,
  suites,
  leftOut,
  most,
  problems,
}: ImplementDryRun): string[] {
  const rows = units.map(({ unit, title, needs, verify }) => [
    unit,
    oneLine(title, 50),
    needs.join(', '),
    oneLine(verify ?? '', 60),
  ]);
  const commands = [['Setup', setup], ['Build', build], ...suites.map(({ command }) => ['Test', command])];
  const cost = most.cost === null ? 'any cost: set --max-run-cost' : dollars(most.cost);
  return [
    `${counted(units.length, 'unit')} would be merged into ${oneLine(branch)}, from ${shortHash(start)}. Ticked or merged already: ${skipped.length}.`,
    '',
    ...table([['Unit', 'Title', 'Needs', 'Verify'], ...rows], '  '),
    '',
    ...commands.flatMap(([step, command]) => (command ? [`${step}: ${printable(command)}`] : [])),
    ...leftOut.map((sentence) => `Left out: ${oneLine(sentence, 300)}`),
    ...problems.map(({ message }) => `This would fail: ${oneLine(message, 500)}`),
    `At most: ${prettyMs(most.agentTimeMs ?? 0, { unitCount: 2 })} of agent time, and ${cost}.`,
  ];
}
