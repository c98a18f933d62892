import type { Command } from 'commander';
import { printJson, warn } from '../terminal/print.js';
import { examples, formats } from './options.js';

export function graphCommand(program: Command): Command {
  return program
    .command('graph')
    .summary('Show the dependency graph of a task or a plan.')
    .description(
      'Shows the dependency graph of a task or a plan: its layers (the units at each depth), its critical path ' +
        '(the longest chain) and its width (the size of the largest layer).',
    )
    .argument('<task>', 'a task folder, a plan file, or a folder with a file for each item of a plan')
    .addOption(formats('mermaid', 'dot'))
    .addHelpText('after', examples('pawl graph my-task', 'pawl graph my-task --format mermaid'))
    .action(async (task: string, { format, json }: { format: 'text' | 'mermaid' | 'dot'; json?: boolean }) => {
      const { readShape } = await import('../../engine/plan/graph-shape.js');
      const { DRAWINGS } = await import('../plan/draw-graph.js');
      const shape = await readShape(task);
      for (const line of [`${task}: ${shape.reading.summary}`, ...shape.warnings]) warn(line);
      if (json) printJson(shape);
      else console.log(DRAWINGS[format](shape).join('\n'));
    });
}
