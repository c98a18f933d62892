import type { Command } from 'commander';
import { printJson, warn } from '../terminal/print.js';
import { examples } from './options.js';

export function planCommand(program: Command): Command {
  return program
    .command('plan')
    .summary("Score a plan's dependencies against the true ones.")
    .description(
      'Scores a plan by how well the dependencies between its items match those of a task, or of another plan.',
    )
    .argument('<plan>', 'a file in Markdown, JSON, YAML, Mermaid or DOT, or a folder with a file for each item')
    .requiredOption('--against <graph>', 'the task folder or plan that has the true dependencies (required)')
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
