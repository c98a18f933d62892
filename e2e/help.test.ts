import { expect, test } from 'vitest';
import { createProgram } from '../dist/cli/program.js';

const { commands } = createProgram();

function helpOf(command) {
  let help = '';
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  return help;
}

test.for(commands.map((command) => command.name()))('the help of %s ends in an example that it accepts', (name) => {
  const command = () => createProgram().commands.find((command) => command.name() === name);
  const examples = /\nExamples?:\n(( {2}pawl .*\n)+)$/.exec(helpOf(command()))[1].trim();

  let accepted = 0;
  for (const example of examples.split('\n')) {
    const [, typed, ...words] = example.split(' && ')[0].trim().split(' ');
    expect(typed).toBe(name);
    command()
      .action(() => void accepted++)
      .parse(words, { from: 'user' });
  }
  expect(accepted).toBeGreaterThan(0);
});

test('a flag takes the same kind of value in every command', () => {
  const spellings = new Set(commands.flatMap(({ options }) => options.map(({ flags }) => flags)));
  const names = [...spellings].map((flags) => flags.split(' ')[0]);
  // One names a file or a folder, whichever the command writes. The other takes an audit's findings, or a draft.
  expect(names.filter((name, index) => names.indexOf(name) < index).sort()).toEqual(['--accept', '--out']);
});
