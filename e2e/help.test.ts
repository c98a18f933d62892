import { expect, test } from 'vitest';
import { AGENTS } from '../dist/agents/registry.js';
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

test.for(commands.map((command) => command.name()))('the help of %s says in whole sentences what it does', (name) => {
  const command = commands.find((command) => command.name() === name);
  expect(command.summary()).toMatch(/^[A-Z].{10,62}\.$/);
  expect(command.description()).toMatch(/^[A-Z].*\.$/);
});

test('a page of help explains the terms that it uses, and no others', () => {
  const helpFor = (name: string) => helpOf(commands.find((command) => command.name() === name));
  expect(helpFor('run')).toMatch(/\nTerms:\n[^]*\n {2}trial +One attempt/);
  expect(helpFor('doctor')).not.toContain('Terms:');
});

test('the help of run names every agent', () => {
  const { description } = commands.find((command) => command.name() === 'run').options[0];
  expect(AGENTS.map(({ name }) => name).filter((name) => !description.includes(name))).toEqual([]);
});

test.for([
  ['rn', "unknown command 'rn'. Did you mean run?\n`pawl --help` lists"],
  ['check', '<task> is missing: a task folder, or a folder of tasks.\nUsage: pawl check [options] <task...>'],
  ['mine .', '--out <folder> is missing: a new or empty folder for the task.\n`pawl mine --help`'],
  ['run --agent', '--agent needs a value. Write it as --agent <name>.'],
  ['run --agnet noop', "unknown option '--agnet'. Did you mean --agent?\n`pawl run --help`"],
  ['audit . --test npm test', "unexpected argument 'test'. If it is part of a value with spaces"],
  ['graph t --format png', 'Allowed choices are text, mermaid, dot.\n'],
])('pawl %s says what is wrong and what to do', ([typed, message]) => {
  const program = createProgram();
  for (const command of [program, ...program.commands]) command.configureOutput({ writeErr: () => undefined });
  expect(() => program.parse(typed.split(' '), { from: 'user' })).toThrow(message);
});
