import type { Command } from 'commander';

export function tuneCommand(program: Command): Command {
  return program.command('tune');
}
