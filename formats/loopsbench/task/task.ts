import { readFile } from 'node:fs/promises';
import { basename, posix } from 'node:path';
import { InputError } from '../../../dags/input-error.js';
import { Setting } from '../../../tasks/compose/setting.js';
import { readJsonObject } from '../../../tasks/json-file.js';
import type { TaskFolder } from '../../../tasks/task-folder.js';
import type { Asset, TaskAsRead } from '../../../tasks/task.js';
import { quote } from '../../../tasks/wording.js';
import { readYamlFile } from '../../../tasks/yaml-file.js';
import { withSecrets } from './build-context.js';
import { assetOf, readContainers } from './containers.js';
import { findGold, PATCHES, readSolution } from './gold.js';
import { readRequirements } from './requirements.js';
import { BASE, SOURCE_FORMATS, TESTS, WORKSPACE, type ResultSource } from './spec.js';
import { readTestFiles } from './test-files.js';
import { parseUnitDag, type DagNode } from './unit-dag.js';
import { linkUnits } from './units.js';

const SCRIPT = 'run-tests.sh';
const DEFAULT_AGENT_SECONDS = 1800;
const DEFAULT_TEST_SECONDS = 3600;
const DOWNLOAD = /^[^#\n]*\b(?:(?:apt-get|apt|pip3?|npm) install|(?:curl|wget) [^\n]{0,200}https:)/m;

/** Reads a LoopsBench task, whose task.yaml is at `path`. */
export async function readLoopsBenchTask(folder: TaskFolder, path: string): Promise<TaskAsRead> {
  const settings = Setting.root(await readYamlFile(path));
  const instruction = settings.at('instruction').text();
  if (instruction === null) throw settings.at('instruction').error('missing or empty. Add it.');
  // The first Terminal-Bench has a task.yaml too, and its tests would all fail in a container of their own.
  if (folder.named('base', 'requirements', 'unit_dag.json').length === 0) {
    throw new InputError(`${path}: not a LoopsBench task, which has base/, requirements/ or unit_dag.json beside it.`);
  }
  refusePackageGateway(settings);

  const { build, image, services, testerEnv, testerBinds, warnings, ...shared } = await readContainers(
    folder,
    settings,
  );
  const tests = await folder.subfolder('tests');
  const suite = await findSuite(folder, tests);
  const script = await readFile(suite.path, 'utf8');
  if (DOWNLOAD.test(script)) warnings.push(`${suite.path}: it seems to download, and the tester has no network.`);
  const requirements = await readRequirements(folder, warnings);
  const linked = linkUnits(await readNodes(folder, warnings), requirements, await readTestFiles(tests, script));
  const testerAssets = new Map([...testerBinds, ...suite.assets].map((asset) => [asset.target, asset]));

  return {
    instruction,
    category: settings.at('category').text(),
    tags: settings.at('tags').texts(),
    image,
    dockerfile: build && (await withSecrets(folder, build, warnings)),
    services,
    container: {
      ...shared,
      workdir: WORKSPACE,
      testerAssets: [...testerAssets.values()],
      solution: await readSolution(folder),
    },
    loopsbench: {
      script: suite.target,
      env: { ...(hidesPasses(script) && { PYTEST_ADDOPTS: '-rfEpxX' }), ...testerEnv },
      sources: readSources(settings.at('result_sources')),
      tests: linked.tests,
      lastUnit: linked.lastUnit,
    },
    setup: null,
    build: null,
    suite: null,
    results: 'auto',
    reports: [],
    testTimeoutMs: milliseconds(settings.at('max_test_timeout_sec'), DEFAULT_TEST_SECONDS),
    agentTimeMs: milliseconds(settings.at('max_agent_timeout_sec'), DEFAULT_AGENT_SECONDS),
    protect: [],
    // The oracle's copy must be in no snapshot, even one taken while it runs.
    ignore: [`/${PATCHES}/`],
    units: linked.units,
    base: null,
    hidden: null,
    gold: await findGold(folder, linked, requirements),
    warnings: [...warnings, ...linked.warnings],
  };
}

/** Without the packages that such a task expects, every agent would score 0. */
function refusePackageGateway(settings: Setting): void {
  const [access, service] = [settings.at('dependency_access'), settings.at('dependency_service')];
  if (access.isMapping && access.at('mode').text()?.toLowerCase() === 'disabled') return;
  const asking = [access, service].find((setting) => setting.isMapping || setting.isOn);
  if (asking) throw asking.error('Pawl has no package gateway. Put the packages in the image, and remove this.');
}

/** Left to itself pytest only counts its passes, and a unit needs them by name. */
function hidesPasses(script: string): boolean {
  const runs = script.replaceAll('\\\n', ' ').match(/^(?![ \t]*#)(?!.*\binstall\b).*\bpytest\s.*/gm) ?? [];
  return runs.some((run) => !/\s(-[a-z]*v|-r\s?\w*[Ap]|--verbose)/.test(run));
}

async function readNodes(folder: TaskFolder, warnings: string[]): Promise<Map<string, DagNode>> {
  const path = await folder.find('file', 'unit_dag.json');
  return path ? parseUnitDag(path, await readJsonObject(path), warnings) : new Map();
}

/** The suite's script, where the tester finds it, and all the files that every tester gets. */
async function findSuite(
  folder: TaskFolder,
  tests: TaskFolder | null,
): Promise<{ path: string; target: string; assets: Asset[] }> {
  const own = await folder.find('file', SCRIPT);
  const path = own ?? (await tests?.find('file', SCRIPT));
  if (!path) throw new InputError(`${folder.path}: there is no ${SCRIPT}. Add the script that runs the tests.`);
  const target = own ? `/task-assets/${SCRIPT}` : `${TESTS}/${basename(path)}`;
  const places = [
    [tests?.path, TESTS],
    [own, target],
    [await folder.find('folder', 'base'), BASE],
  ] as const;
  const assets = await Promise.all(
    places.flatMap(([source, place]) => (source ? [assetOf(folder, source, place)] : [])),
  );
  return { path, target, assets };
}

function readSources(list: Setting): ResultSource[] {
  const sources = list.items().map((source): ResultSource => {
    const typed = source.at('format').text() ?? '';
    const format = SOURCE_FORMATS.find((format) => format === typed.toLowerCase());
    if (!format) {
      throw source.at('format').error(`unknown format ${quote(typed)}. Choose from: ${SOURCE_FORMATS.join(', ')}.`);
    }
    const path = format === 'terminal-text' ? null : source.at('path').text();
    return { format, path: path && posix.resolve(WORKSPACE, path), required: source.at('required').isOn };
  });
  return sources.length > 0 ? sources : [{ format: 'terminal-text', path: null, required: false }];
}

function milliseconds(seconds: Setting, otherwise: number): number {
  if (seconds.number() === 0) throw seconds.error('it leaves no time. Raise it, or remove it.');
  return Math.ceil((seconds.number() ?? otherwise) * 1000);
}
