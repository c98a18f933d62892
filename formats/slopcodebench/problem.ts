import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '../../dags/input-error.js';
import { whyUnsafe } from '../../tasks/names.js';
import type { TaskFolder } from '../../tasks/task-folder.js';
import type { TaskAsRead, Unit } from '../../tasks/task.js';
import { readText } from '../../tasks/text-file.js';
import { quote } from '../../tasks/wording.js';
import { readYamlFile, type YamlFile } from '../../tasks/yaml-file.js';
import { readConfig, type Config } from './config.js';
import { layOut, type Asset } from './layout.js';
import { setupCommand } from './setup.js';
import { testFileOf, TESTS, type Stage } from './spec.js';

/** Upstream limits each test, and not the run. */
const SUITE_TIMEOUT_MS = 2 * 60 * 60 * 1000;
const AGENT_MS_PER_STAGE = 2 * 60 * 60 * 1000;
const FIRST_COMMENT = /^\s*<!--[\s\S]*?-->\s*/;

/** Reads a SlopCodeBench problem as a staged task. */
export async function readProblem(folder: TaskFolder): Promise<TaskAsRead> {
  const file = await readYamlFile(await required(folder, 'file', 'config.yaml'));
  const config = readConfig(file);
  const stages = stagesOf(config, file);
  const entryFile = `${config.entry_file}.py`;
  const tests = await required(folder, 'folder', 'tests');
  for (const name of ['conftest.py', ...stages.map(testFileOf)]) await required(folder, 'file', join('tests', name));

  const units: Unit[] = [];
  for (const { name, includesPriorTests } of stages) {
    const earlier = units.map(({ id }) => id);
    units.push({
      id: name,
      requirement: specificationOf(await readText(await required(folder, 'file', `${name}.md`)), entryFile),
      needs: earlier.slice(-1),
      ...(!includesPriorTests && earlier.length > 0 && { retires: earlier }),
      ...{ scope: [], tested: true, test: null, match: [] },
    });
  }

  const solutions = new Map<string, string>();
  if (folder.named('solutions').length > 0)
    for (const { name } of stages) solutions.set(name, await required(folder, 'folder', join('solutions', name)));
  const { base, hidden, gold } = await layOut({ tests, assets: await assetsOf(folder, config, file), solutions });
  return {
    slopCodeBench: { entryFile, markers: [...config.markers].map(([name, { group }]) => [name, group]), stages },
    instruction: instructionFor(entryFile),
    staged: true,
    category: config.category ?? null,
    tags: config.tags,
    ...{ image: null, dockerfile: null, services: {} },
    setup: await setupCommand(config.test_dependencies, [...solutions.values()]),
    ...{ build: null, suite: null, results: 'auto', reports: [] },
    testTimeoutMs: SUITE_TIMEOUT_MS,
    agentTimeMs: stages.length * AGENT_MS_PER_STAGE,
    protect: [`/${TESTS}/`],
    ignore: ['__pycache__/', '.pytest_cache/', '.venv/'],
    ...{ units, base, hidden, hiddenAt: TESTS, gold },
    warnings: config.warnings,
  };
}

function instructionFor(entryFile: string): string {
  return `Write a Python program, \`${entryFile}\`, that does all that its specification asks. The specification grows from \
stage to stage. The program is tested with \`~/.local/bin/python\`, and can import only the packages that are installed there now.`;
}

/** Without the canary that marks it for training filters, and with the program's name filled in. */
function specificationOf(text: string, entryFile: string): string {
  return text
    .replace(FIRST_COMMENT, (comment) => (/canary/i.test(comment) ? '' : comment))
    .replace(/^.*slop-code-bench-canary.*\n?/gm, '')
    .replaceAll('%%%ENTRYPOINT:entry_file%%%', () => entryFile)
    .replaceAll('%%%ENTRYPOINT:entry_command%%%', () => `python ${entryFile}`);
}

function stagesOf(config: Config, file: YamlFile): Stage[] {
  const assetEnv = [...config.static_assets.keys()].map(
    (name) => [`SCBENCH_ASSET_${name.toUpperCase()}`, `${TESTS}/assets/${name}`] as const,
  );
  const assets = assetEnv.length > 0 ? [['SCBENCH_ASSETS_DIR', `${TESTS}/assets`] as const, ...assetEnv] : [];
  return [...config.checkpoints]
    .map(([name, own], at) => ({ name, own, order: own.order ?? at + 1 }))
    .sort((a, b) => a.order - b.order || (a.name < b.name ? -1 : 1))
    .map(({ name, own }) => {
      requireSafe(file, 'checkpoints', name);
      return {
        name,
        timeoutSeconds: own.timeout ?? config.timeout ?? null,
        env: Object.fromEntries([...config.env, ...own.env, ...assets]),
        includesPriorTests: own.include_prior_tests,
      };
    });
}

async function assetsOf(folder: TaskFolder, { static_assets: listed }: Config, file: YamlFile): Promise<Asset[]> {
  const assets: Asset[] = [];
  for (const [name, { path, save_path: savePath = path }] of listed) {
    requireSafe(file, 'static_assets', name);
    const source = await required(folder, 'folder', path).catch(() => required(folder, 'file', path));
    assets.push({ name, source, savePath });
  }
  return assets;
}

function requireSafe(file: YamlFile, key: string, name: string): void {
  const fix = whyUnsafe(name);
  if (fix) throw file.error([key, name], `${key}: ${quote(name)} is unsafe as a file name or in a command. ${fix}`);
}

/** The absolute path of an entry. One at the top may be in any letter case. */
async function required(folder: TaskFolder, kind: 'file' | 'folder', path: string): Promise<string> {
  const [name = path] = folder.named(path.toLowerCase());
  if (existsSync(join(folder.path, name))) return resolve(await folder.checkedPath(kind, name));
  throw new InputError(`${join(folder.path, path)}: missing. The problem needs this ${kind}, so check it out whole.`);
}
