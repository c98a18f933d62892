import { realpath } from 'node:fs/promises';
import { join, relative } from 'node:path';
import type { TaskFolder } from '../../../tasks/task-folder.js';
import type { Dockerfile } from '../../../tasks/task.js';
import { readText } from '../../../tasks/text-file.js';

const SECRETS = [
  ...['tests', 'run-tests.sh', 'gold_patches', 'gold-patch.diff', 'solution.sh'],
  ...['unit_dag.json', 'module_dag.yaml', 'slug_diff_map.json'],
];

/** Keeps the tests, the solution and the graph from a `COPY . .`. What a Dockerfile copies by name, it needs. */
export async function withSecrets(
  task: TaskFolder,
  build: Omit<Dockerfile, 'secrets'>,
  warnings: string[],
): Promise<Dockerfile> {
  const copied = copiedNames(await readText(build.path));
  const secrets: string[] = [];
  for (const name of task.named(...SECRETS)) {
    const path = join(await realpath(task.path), name);
    const inContext = relative(build.context, path);
    if (copied.some((source) => `${source}/`.startsWith(`${inContext}/`))) {
      warnings.push(`${build.path}: it copies ${name} into the image, where the agent may read it.`);
    } else {
      secrets.push(path);
    }
  }
  return { ...build, secrets };
}

/** The sources of its COPY and ADD lines. */
function copiedNames(dockerfile: string): string[] {
  const lines = dockerfile.replace(/\\[ \t]*\n/g, ' ').match(/^[ \t]*(?:COPY|ADD)[ \t](?!.*--from=).*/gim) ?? [];
  return lines.flatMap((line) => line.match(/[^\s"',[\]]+/g)!.slice(1, -1)).map((name) => name.replace(/^\.?\//, ''));
}
