import type { Command } from 'commander';
import { printJson, warn } from '../terminal/print.js';
import { examples } from './options.js';

export function planCommand(program: Command): Command {
  return program
    .command('plan')
    .description('score a plan against the true graph')
    .argument('<plan>', 'tasks in Markdown, JSON or YAML; a folder of task files; Mermaid or DOT')
    .requiredOption('--against <graph>', 'a task folder, or another such file')
    .option('--map <file>', 'YAML lines of the form `item: unit`, for items that do not name their unit')
    .addHelpText('after', examples('pawl plan tasks.md --against my-task'))
    .action(async (plan: string, { against, map, json }: { against: string; map?: string; json?: boolean }) => {
      const { planLines } = await import('../plan/text.js');
      const { scorePlan } = await import('../../engine/plan/score-plan.js');
      const result = await scorePlan(plan, against, { map });
      warn(`${plan}: ${result.reading.summary}`);
      warn(`${against}: ${result.againstReading.summary}`);
      for (const warning of result.warnings) warn(warning);
      if (json) printJson(result);
      else console.log(planLines(result).join('\n'));
    });
}
