import { posix } from 'node:path';
import { InputError } from '../../../dags/input-error.js';
import { Setting } from '../../../tasks/compose/setting.js';
import { readJsonObject } from '../../../tasks/json-file.js';
import type { TaskFolder } from '../../../tasks/task-folder.js';
import { readText } from '../../../tasks/text-file.js';
import { YamlFile } from '../../../tasks/yaml-file.js';

const YAML_ENDING = /\.ya?ml$/i;

export interface Requirement {
  /** Its file's name, less the ending. */
  slug: string;
  title: string | null;
  text: string;
  /** What its unit may be called, the likeliest first. */
  unitNames: string[];
  /** The name of its file in gold_patches/, if slug_diff_map.json gives one. */
  patch: string | null;
}

export async function readRequirements(task: TaskFolder, warnings: string[]): Promise<Requirement[]> {
  const folder = await task.subfolder('requirements');
  if (!folder) return [];
  const patches = await readSlugMap(task);
  const requirements: Requirement[] = [];
  for (const name of folder.names.filter((name) => YAML_ENDING.test(name) && !name.startsWith('.'))) {
    const slug = name.replace(YAML_ENDING, '');
    const { id, ...wording } = await readRequirement(await folder.checkedPath('file', name), warnings);
    const patch = patches.get(slug.toLowerCase()) ?? null;
    const stem = patch === null ? null : posix.parse(patch).name;
    const unitNames = [stem?.replace(/^pr_/i, ''), stem, slug, id].filter((name) => typeof name === 'string');
    requirements.push({ slug, ...wording, unitNames, patch });
  }
  return requirements;
}

/** The name of each patch, by lower-case slug. */
async function readSlugMap(task: TaskFolder): Promise<Map<string, string>> {
  const path = await task.find('file', 'slug_diff_map.json');
  const pairs = Object.entries(path ? await readJsonObject(path) : {});
  return new Map(
    pairs.flatMap(([file, patch]): [string, string][] =>
      typeof patch === 'string' && patch !== ''
        ? [[file.replace(YAML_ENDING, '').toLowerCase(), patch.split(/[\\/]/).at(-1)!]]
        : [],
    ),
  );
}

/** LoopsBench shows these files to the agent without parsing them, so any text will do. */
async function readRequirement(
  path: string,
  warnings: string[],
): Promise<{ id: string | null; title: string | null; text: string }> {
  const whole = await readText(path);
  try {
    const file = Setting.root(new YamlFile(path, whole));
    return { id: file.at('id').text(), title: file.at('title').text(), text: file.at('requirement').text() ?? whole };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    warnings.push(`${error.message} The whole file is taken as the requirement.`);
    return { id: null, title: null, text: whole };
  }
}
