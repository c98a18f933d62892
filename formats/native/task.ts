import { realpath } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { InputError } from '../../dags/input-error.js';
import { isWithin } from '../../store/paths.js';
import { findGoldPatches } from '../../tasks/gold.js';
import { LOCK_FILE } from '../../tasks/lock.js';
import { isHostName } from '../../tasks/names.js';
import { pawlSchema, type PawlYaml } from './schema.js';
import { withRetirements } from './retires.js';
import { readUnits } from './units.js';
import type { TaskFolder } from '../../tasks/task-folder.js';
import type { Dockerfile, Task, TaskAsRead } from '../../tasks/task.js';
import { readText } from '../../tasks/text-file.js';
import { readYamlFile, type YamlFile } from '../../tasks/yaml-file.js';

/** Reads a task in Pawl's own format, whose pawl.yaml is at `path`. */
export async function readPawlTask(folder: TaskFolder, path: string): Promise<TaskAsRead> {
  const file = await readYamlFile(path);
  const settings = file.parse(pawlSchema);
  const { units, warnings } = withRetirements(file, settings, readUnits(file, settings));
  const gold = await folder.subfolder('gold');
  const base = await realFolder(folder, 'base');
  const hidden = await realFolder(folder, 'hidden');
  const secrets = [hidden, await realFolder(folder, 'gold')].filter((secret) => secret !== null);
  for (const secret of secrets) {
    if (base && (isWithin(secret, base) || isWithin(base, secret))) {
      const problem = 'a symbolic link joins base/ to hidden/ or gold/, which the agent must not see';
      throw new InputError(`${folder.path}: ${problem}. Make them separate folders.`);
    }
  }
  return {
    instruction: await readInstruction(folder, file, settings.instruction),
    ...(settings.staged && { staged: true }),
    ...(warnings.length > 0 && { warnings }),
    category: settings.category,
    tags: settings.tags,
    image: settings.image,
    dockerfile: await readDockerfile(folder, file, settings, [...secrets, await realpath(path)]),
    services: readServices(file, settings),
    setup: settings.setup,
    build: settings.build,
    ...(settings.lint !== null && { lint: settings.lint }),
    suite: settings.suite,
    results: settings.results,
    reports: settings.reports,
    testTimeoutMs: settings.testTimeout,
    agentTimeMs: settings.agentTime,
    protect: settings.protect,
    ignore: settings.ignore,
    units,
    lockFile: resolve(folder.path, LOCK_FILE),
    base,
    hidden,
    gold: gold ? await findGoldPatches(gold, units) : new Map<string, string>(),
  };
}

async function realFolder(folder: TaskFolder, name: string): Promise<string | null> {
  const path = await folder.find('folder', name);
  return path && realpath(path);
}

async function readDockerfile(
  folder: TaskFolder,
  file: YamlFile,
  { image, dockerfile }: PawlYaml,
  secrets: string[],
): Promise<Dockerfile | null> {
  if (dockerfile === null) return null;
  if (image !== null) throw file.error(['dockerfile'], 'a task has an image or a dockerfile, not both. Remove one.');
  const path = await realpath(await folder.checkedPath('file', dockerfile));
  if (secrets.some((secret) => isWithin(path, secret))) {
    throw file.error(['dockerfile'], 'the agent must not see hidden/ or gold/. Move the Dockerfile out of them.');
  }
  return { path, context: dirname(path), secrets: [...secrets, join(await realpath(folder.path), LOCK_FILE)] };
}

function readServices(file: YamlFile, { services }: PawlYaml): Task['services'] {
  const unfit = [...services.keys()].find((name) => !isHostName(name));
  if (unfit !== undefined) {
    throw file.error(['services', unfit], "a service's name is its host name. Use letters, digits and hyphens.");
  }
  return Object.fromEntries(services);
}

async function readInstruction(folder: TaskFolder, file: YamlFile, inline: string | null): Promise<string> {
  const path = await folder.find('file', 'instruction.md');
  if (path && inline) throw file.error(['instruction'], `the instruction is both here and in ${path}. Remove one.`);
  if (inline) return inline;
  if (!path) {
    throw file.error(['instruction'], 'instruction: missing or empty. Add it, or an instruction.md beside this file.');
  }
  const instruction = await readText(path);
  if (instruction.trim() === '') throw new InputError(`${path}: the file is empty. Write what the agent should do.`);
  return instruction;
}
