// Whole commands, from the start of the process to its exit.
import { join } from 'node:path';
import { execa } from 'execa';
import { inRepository, median, PAWL, seconds, writeFiles } from '../tools.js';

const TRIES = 9;

export default async function* (folder) {
  writeFiles(folder, {
    'one/pawl.yaml':
      'instruction: Make it.\ntest: test -e made\nresults: exit-code\nunits: {a: {requirement: Make it.}}',
    'plan.json': JSON.stringify({
      nodes: [{ id: 'lexer' }, { id: 'parser' }],
      edges: [{ from: 'lexer', to: 'parser' }],
    }),
  });
  const agent = 'touch made; echo done > requirement_patches/a.diff';
  const commands = [
    { work: 'a one-unit run', args: ['run', 'one', '--agent-cmd', agent, '--fail-under', '1'], allowed: 3000 },
    { work: '`--help`', args: ['--help'], allowed: 300 },
    {
      work: '`plan`',
      args: ['plan', 'plan.json', '--against', join(inRepository('examples'), 'tasks/calc')],
      allowed: 300,
    },
  ];
  const timed = async (args) => (await execa('node', args, { cwd: folder })).durationMs;
  for (const { work, args, allowed } of commands) {
    const pairs = [];
    while (pairs.length < TRIES) pairs.push([await timed([PAWL, ...args]), await timed(['-e', '0'])]);
    const [ms, bare] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
    yield {
      work,
      pawl: seconds(ms),
      baseline: `${seconds(bare)}, \`node -e 0\``,
      result: `${seconds(ms - bare)} more`,
      target: `at most ${allowed / 1000} s more`,
      met: ms - bare <= allowed,
    };
  }
}
