import type { Command } from 'commander';

export function judgeCommand(program: Command): Command {
  return program.command('judge');
}
