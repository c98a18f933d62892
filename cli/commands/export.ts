import type { Command } from 'commander';

export function exportCommand(program: Command): Command {
  return program.command('export');
}
