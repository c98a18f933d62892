import { stripVTControlCharacters } from 'node:util';
import { InputError } from '../../dags/input-error.js';
import { isJsonLines, parseJsonLines, parseJsonWithComments, tryJsonWithComments } from '../json.js';
import { readDataPlan } from './data-plan.js';
import type { ParsedPlan } from './draft.js';
import { readDrawing } from './drawing.js';
import { readMarkdownPlan } from './markdown-plan.js';
import { planLine } from './plan-json.js';
import { readEntries } from './trackers.js';
import { parseYaml } from './yaml.js';

const YAML_START = /^(?:(?:tasks|nodes|edges|stories|userStories|issues): *[\r\n]+ *(?:- )?[\w-]+:|- id:)/m;

/** A plan in any format, from the text of the file at `path`. An `InputError` names that file. */
export async function parsePlanFile(path: string, text: string): Promise<ParsedPlan> {
  const isYaml =
    /\.ya?ml$/i.test(path) || (!/\.(?:md|markdown)$/i.test(path) && YAML_START.test(text.replace(/^\uFEFF/, '')));
  const data = isYaml ? await parseYaml(path, unfenced(text)) : null;
  try {
    return isYaml ? readDataPlan(data, 'YAML') : parsePlan(text);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${path}: ${error.message}`) : error;
  }
}

/** A plan in any format but YAML, found by its content. An `InputError` says what is wrong, but not in which file. */
export function parsePlan(typed: string): ParsedPlan {
  const text = unfenced(stripVTControlCharacters(typed).replace(/^\uFEFF/, ''));
  if (startsAsJson(text)) return readJsonPlan(text);
  const lines = text.split(/\r\n?|\n/);
  const listed = readMarkdownPlan(lines);
  if (listed && !listed.isGuess) return listed;
  const plan = readDrawing(lines) ?? readFencedJson(text) ?? listed;
  if (plan) return plan;
  const fault = text.trim() === '' ? 'it is empty' : 'it holds no plan';
  throw new InputError(`${fault}. Give tasks in Markdown, JSON or YAML, or a graph in Mermaid or DOT.`);
}

function startsAsJson(text: string): boolean {
  let rest = text.trimStart();
  while (/^\/[/*]/.test(rest)) {
    const close = rest[1] === '/' ? '\n' : '*/';
    const end = rest.indexOf(close);
    rest = end < 0 ? '' : rest.slice(end + close.length).trimStart();
  }
  return /^(?:\{|\[\s*(?:[{"/]|\]\s*$|$))/.test(rest);
}

/** A model may put a whole file in one Markdown fence. The lines keep their numbers. */
function unfenced(text: string): string {
  const [before, inside, after, ...more] = text.split(/^```.*$/m);
  return after?.trim() === '' && before!.trim() === '' && more.length === 0 ? before! + inside! : text;
}

/** A model may also put a sentence before its JSON. */
function readFencedJson(text: string): ParsedPlan | null {
  const fenced = text.split(/^```.*$/m).find((part, at) => at % 2 === 1 && /"(?:nodes|tasks)"/.test(part));
  const data = fenced === undefined ? undefined : tryJsonWithComments(fenced);
  return data && /"(?:edges|id)"/.test(fenced!) && !fenced!.includes('"waves"') ? readDataPlan(data, 'JSON') : null;
}

function readJsonPlan(text: string): ParsedPlan {
  if (!isJsonLines(text)) return readDataPlan(parseJsonWithComments(text, planLine), 'JSON');
  return readEntries(parseJsonLines(text, planLine), { format: 'JSON lines of issues', order: 'none' });
}
