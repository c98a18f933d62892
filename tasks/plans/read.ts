import { stat } from 'node:fs/promises';
import { stripVTControlCharacters } from 'node:util';
import { InputError } from '../../dags/input-error.js';
import type { Nameable } from '../../dags/plan-match.js';
import { graphOfUnits, type NamedGraph } from '../../dags/plan-scores.js';
import { isJsonLines, parseJson, parseJsonLines, type Fields } from '../json.js';
import { isMainFile, loadTask, type FormatReader } from '../load.js';
import { readText } from '../text-file.js';
import type { ReadPlan } from './builder.js';
import { DOT_HEADER, readDot } from './dot.js';
import { isSpecKit, readList, readSpecKit } from './lists.js';
import { readBlocks } from './markdown.js';
import { MERMAID_HEADER, readMermaid } from './mermaid.js';
import { planLine, readNodesAndEdges } from './plan-json.js';
import { readBeads, readRalph, readTaskMaster } from './trackers.js';

/** A task or a plan file, as a graph whose nodes others can be matched to. */
export interface GraphSource extends NamedGraph {
  texts?: string[];
  units: Nameable[];
}

/** A plan in any format, found by its content. An `InputError` says what is wrong, but not in which file. */
export function parsePlan(typed: string): ReadPlan {
  const text = unfenced(stripVTControlCharacters(typed).replace(/^\uFEFF/, ''));
  if (text.trimStart().startsWith('{')) return readJsonPlan(text);
  if (DOT_HEADER.test(text)) return readDot(text);
  const lines = text.split(/\r\n?|\n/);
  const blocks = readBlocks(lines);
  if (isSpecKit(blocks)) return readSpecKit(blocks);
  if (lines.some((line) => MERMAID_HEADER.test(line))) return readMermaid(lines);
  const list = readList(blocks);
  if (list.nodes.length > 0) return list;
  const fault = text.trim() === '' ? 'it is empty' : 'it holds no plan';
  throw new InputError(
    `${fault}. Give a plan.json, a Task Master, beads, Ralph or Spec Kit file, a Markdown list, Mermaid or DOT.`,
  );
}

export async function loadGraph(path: string, formats: readonly FormatReader[]): Promise<GraphSource> {
  if (isMainFile(path, formats) || (await stat(path).catch(() => null))?.isDirectory()) {
    const { units } = await loadTask(path, formats);
    return { ...graphOfUnits(units), units };
  }
  const text = await readText(path);
  // LoopsBench's module_dag.yaml is a plan.json in YAML.
  const yaml = /\.ya?ml$/i.test(path) ? new (await import('../yaml-file.js')).YamlFile(path, text) : null;
  try {
    const plan = yaml ? readNodesAndEdges(withObjects(yaml.data())) : parsePlan(text);
    return { ...plan, units: plan.nodes.map((id, index) => ({ id, title: plan.texts?.[index] })) };
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${path}: ${error.message}`) : error;
  }
}

/** A model may put a whole file in one Markdown fence. The lines keep their numbers. */
function unfenced(text: string): string {
  const [before, inside, after, ...more] = text.split(/^```.*$/m);
  return after?.trim() === '' && before!.trim() === '' && more.length === 0 ? before! + inside! : text;
}

function withObjects(data: unknown): unknown {
  if (Array.isArray(data)) return data.map(withObjects);
  if (!(data instanceof Map)) return data;
  return Object.fromEntries([...(data as Map<string, unknown>)].map(([key, value]) => [key, withObjects(value)]));
}

function readJsonPlan(text: string): ReadPlan {
  if (isJsonLines(text)) return readBeads(parseJsonLines(text, planLine));
  const data = parseJson(text, planLine) as Fields;
  const hasTasks = (value: unknown): boolean => Array.isArray((value as { tasks?: unknown } | null)?.tasks);
  if (Object.keys(data).some((key) => /^(nodes|edges)$/i.test(key))) return readNodesAndEdges(data);
  if ('userStories' in data) return readRalph(data);
  const tagged = [data, data.master, ...Object.values(data)].find(hasTasks);
  if (tagged) return readTaskMaster(tagged);
  return 'id' in data ? readBeads([{ data, place: '' }]) : readNodesAndEdges(data);
}
