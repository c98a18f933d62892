import { MINING_REPORT_FILE } from '../../engine/procedures.js';
import { counted, shellWord } from '../../engine/text.js';
import type { MiningReport } from '../../procedures/mine/report.js';

export function miningLines({ units, edges, layers, flaky, demoted, chores }: MiningReport, folder: string): string[] {
  const width = Math.max(...units.map(({ id }) => id.length));
  const rows = units.map(({ id, commit, tests, needs }) => {
    const after = needs.length > 0 ? `, needs ${needs.join(', ')}` : '';
    return `  ${commit.slice(0, 10)}  ${id.padEnd(width)}  ${counted(tests.length, 'test')}${after}`;
  });
  const leftOut = [
    flaky.length > 0 && `Left out: ${counted(flaky.length, 'flaky test')}.`,
    chores.length > 0 && `Left out of gold: ${counted(chores.length, 'commit')} that no unit needs.`,
    demoted.length > 0 && `Not units: ${counted(demoted.length, 'commit')} whose tests make no sound unit.`,
  ].filter((line) => line !== false);
  const word = shellWord(folder);
  return [
    `Mined ${counted(units.length, 'unit')} in ${counted(layers, 'layer')}, with ${counted(edges.length, 'edge')}.`,
    '',
    ...rows,
    '',
    ...leftOut,
    `${MINING_REPORT_FILE} in the task has the evidence. Read the requirements in pawl.yaml, and then:`,
    '',
    `  pawl check ${word}`,
    `  pawl run ${word} --agent oracle`,
  ];
}
