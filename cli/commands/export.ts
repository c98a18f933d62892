import { once } from 'node:events';
import type { Command } from 'commander';
import type { Chat, Choice } from '../../engine/export/chat.js';
import { counted } from '../../engine/text.js';
import { EXIT } from '../exit.js';
import { printJson, warn } from '../terminal/print.js';
import { examples } from './options.js';

export function exportCommand(program: Command): Command {
  return program
    .command('export')
    .summary("Export agents' conversations as training data.")
    .description('Writes the model conversations of runs as JSON Lines in chat format, for fine-tuning tools.')
    .argument('<run...>', 'folders that `pawl run` or `pawl judge` wrote')
    .option('--resolved', 'export only the trials that were resolved')
    .option('--valid-calls', 'export only the conversations whose tool calls are all known to be valid')
    .option('--agreeing', "export only the judge's conversations whose score equals the one in `pawl judge --labels`")
    .option('--out <file>', 'the file to write (default: standard output)')
    .addHelpText('after', examples('pawl export runs/2026-01-05-093000-tfd --resolved --valid-calls --out sft.jsonl'))
    .action(exportConversations);
}

async function exportConversations(
  paths: string[],
  { out, json, ...choice }: Choice & { out?: string; json?: boolean },
): Promise<void> {
  const { exportRuns } = await import('../../engine/export/export-runs.js');
  const chats: Chat[] = [];
  const report = await exportRuns(paths, choice, out || (json ? (chat) => void chats.push(chat) : toStandardOutput));
  const { conversations, leftOut } = report;
  const written = conversations > 0 && out ? out : null;
  if (conversations === 0) process.exitCode = EXIT.gateFailed;
  if (json) return printJson({ format: 1, out: written, ...report, ...(!out && { chats }) });
  if (conversations === 0) warn('No conversation was chosen, so nothing was written.');
  else warn(`Wrote ${counted(conversations, 'conversation')}${written ? ` to ${written}` : ''}.`);
  for (const [what, count] of Object.entries(leftOut)) warn(`Left out, ${what}: ${count}.`);
}

async function toStandardOutput(chat: Chat): Promise<void> {
  if (!process.stdout.write(`${JSON.stringify(chat)}\n`)) await once(process.stdout, 'drain');
}
