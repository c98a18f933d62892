import { InputError } from '../../../dags/input-error.js';
import { readJsonOrLines } from '../../../tasks/json-file.js';
import { isObject, type Fields } from '../../../tasks/json.js';
import { quote, suggest } from '../../../tasks/wording.js';
import { inputFolders, readInput, type Input } from './criteria-input.js';

export const CRITERION_TYPES = ['unit_test', 'shell_interaction', 'file_comparison'] as const;
const EXAMPLE = 'a list such as [{"metric": "1 Adds", "type": "unit_test", "testcases": [{"test_command": "pytest"}]}]';
const SPELLINGS = {
  testcases: /^(testcases?|cases)$/,
  test_command: /^(test)?(commands?|cmd)$/,
  test_input: /^(testinputs?|stdin)$/,
  expected_output_files: /^expected(output)?files?$/,
  expected_output: /^expectedoutputs?$/,
  input_files: /^inputfiles?$/,
  description: /^description$/,
};

export interface TestCase extends Input {
  command: string;
}

export interface Criterion {
  /** Its name. No two of a plan have the same. */
  metric: string;
  description: string;
  type: (typeof CRITERION_TYPES)[number];
  /** In order. A criterion that is only about the project's files has none. */
  cases: TestCase[];
  inputFiles: string[];
  /** Paths or globs: of reference files, or of the outputs themselves. */
  expectedFiles: string[];
  /** In prose. */
  expectedOutput: string;
}

/** Reads a PRDBench test plan. `root` is the folder that holds `evaluation/`. */
export async function readCriteria(path: string, root: string): Promise<Criterion[]> {
  const json = await readJsonOrLines(path, EXAMPLE);
  const entries = isObject(json) ? ('metric' in json ? [json] : json.criteria) : json;
  if (!Array.isArray(entries) || entries.length === 0)
    throw new InputError(`${path}: it holds no criteria. Write ${EXAMPLE}.`);

  const folders = inputFolders(path, root);
  const criteria = new Map<string, Criterion>();
  for (const [index, entry] of entries.entries()) {
    const criterion = await criterionOf(entry, `${path}: criterion ${index + 1}`, folders);
    let { metric } = criterion;
    for (let copy = 2; criteria.has(metric); copy++) metric = `${criterion.metric} (${copy})`;
    criteria.set(metric, { ...criterion, metric });
  }
  return [...criteria.values()];
}

async function criterionOf(entry: unknown, position: string, folders: string[]): Promise<Criterion> {
  if (!isObject(entry)) throw new InputError(`${position}: not an object. Write ${EXAMPLE}.`);
  const metric = textOf(entry, 'metric', position).trim();
  if (metric === '') throw new InputError(`${position}: it has no "metric". Add one, which names the criterion.`);
  const place = `${position} (${quote(metric)})`;
  refuseMisspelt(entry, place);
  return {
    metric,
    description: textOf(entry, 'description', place),
    type: typeOf(entry, place),
    cases: await casesOf(entry, place, folders),
    inputFiles: pathsOf(entry, 'input_files', place),
    expectedFiles: pathsOf(entry, 'expected_output_files', place),
    expectedOutput: textOf(entry, 'expected_output', place),
  };
}

/** Plans carry keys of their own, but to pass over one of these would change a score in silence. */
function refuseMisspelt(fields: Fields, place: string): void {
  for (const key of Object.keys(fields)) {
    const letters = key.toLowerCase().replace(/[^a-z]/g, '');
    const meant = Object.entries(SPELLINGS).find(([, spelling]) => spelling.test(letters))?.[0];
    if (meant && !(meant in fields)) throw new InputError(`${place}: unknown key ${quote(key)}. Write "${meant}".`);
  }
}

function typeOf(entry: Fields, place: string): Criterion['type'] {
  const written = textOf(entry, 'type', place).trim();
  const type = CRITERION_TYPES.find((type) => type === written.toLowerCase().replace(/[\s-]+/g, '_'));
  if (type) return type;
  const advice = suggest(written, CRITERION_TYPES, `Choose from: ${CRITERION_TYPES.join(', ')}.`);
  throw new InputError(`${place}: ${written ? `unknown type ${quote(written)}` : 'it has no "type"'}. ${advice}`);
}

async function casesOf(entry: Fields, place: string, folders: string[]): Promise<TestCase[]> {
  const cases: TestCase[] = [];
  const add = async (written: unknown, at: string): Promise<void> => {
    const fields = typeof written === 'string' ? { test_command: written } : (written ?? {});
    if (!isObject(fields)) throw new InputError(`${at}: not an object. Write {"test_command": "…"}.`);
    refuseMisspelt(fields, at);
    const input = textOf(fields, 'test_input', at);
    // Older plans put the command on the criterion, and only the inputs in its cases.
    const command = textOf(fields, 'test_command', at).trim() || (input && textOf(entry, 'test_command', place).trim());
    if (command) cases.push({ command, ...(await readInput(input, folders)) });
  };
  for (const [index, written] of [entry.testcases ?? []].flat().entries())
    await add(written, `${place}, test case ${index + 1}`);
  if (cases.length === 0) await add(entry, place);
  return cases;
}

/** A list stands for its lines. */
function textOf(fields: Fields, key: string, place: string): string {
  const lines = [fields[key] ?? []].flat();
  if (lines.every((line) => typeof line === 'string' || typeof line === 'number')) return lines.join('\n');
  throw new InputError(`${place}: "${key}" is not text. Write it in double quotes.`);
}

function pathsOf(fields: Fields, key: string, place: string): string[] {
  return textOf(fields, key, place)
    .split(Array.isArray(fields[key]) ? '\n' : /[,\n]/)
    .map((path) => path.trim().replaceAll('\\', '/').replace(/^\.\//, ''))
    .filter((path) => path !== '');
}

declare module '../../../tasks/task.js' {
  interface TaskSpec {
    /** A criterion for each unit, in their order. It `startsEmpty` if it has only its PRD and its `evaluation/`. */
    prd?: { criteria: Criterion[]; startsEmpty: boolean };
  }
}
