import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../../dags/input-error.js';
import { isWithin } from '../../../store/paths.js';
import { foldName } from '../../../tasks/names.js';
import type { TaskFolder } from '../../../tasks/task-folder.js';
import type { TaskAsRead, Unit } from '../../../tasks/task.js';
import { readText } from '../../../tasks/text-file.js';
import { readCriteria, type Criterion } from './criteria.js';
import { APART_FROM_BASE, BY_PRODUCTS, EVALUATION, GOLD, PLAN_NAME, PRD, PRD_NAME, SOURCE } from './layout.js';

const COMMAND_TIMEOUT_MS = 120_000;
const MAX_ID_CHARACTERS = 40;

/** Reads a folder in PRDBench's layout. Each criterion is a unit, and none needs another. */
export async function readPrdTask(folder: TaskFolder): Promise<TaskAsRead> {
  const source = await holderOf(folder, SOURCE, PRD_NAME, 'Write the requirements there');
  const evaluation = await holderOf(folder, EVALUATION, PLAN_NAME, 'Write the criteria there');
  const instruction = await readText(await source.checkedPath('file', PRD_NAME));
  if (instruction.trim() === '')
    throw new InputError(`${join(folder.path, PRD)}: the file is empty. Write what the agent should build.`);
  const criteria = await readCriteria(await evaluation.checkedPath('file', PLAN_NAME), folder.path);
  const starters = [
    ...folder.names.filter((name) => name !== SOURCE && name !== '.git' && !APART_FROM_BASE.includes(name)),
    ...source.names.filter((name) => name !== PRD_NAME).map((name) => `${SOURCE}/${name}`),
  ];
  return {
    instruction,
    prd: { criteria, startsEmpty: starters.length === 0 },
    category: null,
    tags: [],
    image: null,
    dockerfile: null,
    services: {},
    setup: null,
    build: null,
    suite: null,
    results: 'auto',
    reports: [],
    testTimeoutMs: COMMAND_TIMEOUT_MS,
    agentTimeMs: null,
    protect: [`/${EVALUATION}`, `/${PRD}`],
    ignore: BY_PRODUCTS,
    units: unitsOf(criteria),
    base: await realpath(folder.path),
    hidden: await realpath(evaluation.path),
    leftOut: { everywhere: BY_PRODUCTS, ofBase: APART_FROM_BASE },
    hiddenAt: EVALUATION,
    goldFolder: await scaffoldOf(folder),
    gold: new Map(),
    warnings: starters.length > 0 ? [startersWarning(starters)] : [],
  };
}

async function holderOf(folder: TaskFolder, name: string, file: string, fix: string): Promise<TaskFolder> {
  const holder = folder.names.includes(name) ? await folder.subfolder(name) : null;
  if (holder?.names.includes(file)) return holder;
  throw new InputError(`${join(folder.path, name, file)}: a PRD task needs this file. ${fix}.`);
}

async function scaffoldOf(folder: TaskFolder): Promise<string | undefined> {
  const path = await folder.find('folder', GOLD);
  if (path === null) return undefined;
  const [real, root] = [await realpath(path), await realpath(folder.path)];
  if (isWithin(real, join(root, GOLD))) return real;
  throw new InputError(`${path}: the agent would see it. Make it a folder named ${GOLD}, and not a link.`);
}

function startersWarning(names: string[]): string {
  const shown = [...names.slice(0, 4), ...(names.length > 4 ? ['others'] : [])].join(', ');
  return `the agent starts with ${shown} beside the PRD. If those hold a solution, move them into ${GOLD}/.`;
}

/** An id names a log file, so it is the start of the metric in safe characters. */
function unitsOf(criteria: Criterion[]): Unit[] {
  const taken = new Set<string>();
  return criteria.map(({ metric }) => {
    const words = [...metric.toLowerCase().replace(/[^\p{L}\p{N}.]+/gu, '-')].slice(0, MAX_ID_CHARACTERS).join('');
    const stem = words.replace(/^[-.]+|[-.]+$/g, '') || 'criterion';
    let id = stem;
    for (let copy = 2; taken.has(foldName(id)); copy++) id = `${stem}-${copy}`;
    taken.add(foldName(id));
    return { id, title: metric, requirement: null, needs: [], scope: [], tested: true, test: null, match: [] };
  });
}
