import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import { InputError } from '../../dags/input-error.js';
import type { Nameable } from '../../dags/plan-match.js';
import { graphOfUnits, type NamedGraph } from '../../dags/plan-scores.js';
import { parsePlanJson } from '../plan-json.js';
import { readText } from '../text-file.js';
import type { ReadPlan } from './builder.js';
import { DOT_HEADER, readDot } from './dot.js';
import { isSpecKit, readList, readSpecKit } from './lists.js';
import { MERMAID_HEADER, readMermaid } from './mermaid.js';
import { parseJson, readBeads, readRalph, readTaskMaster } from './trackers.js';

/** A task or a plan file, as a graph whose nodes others can be matched to. */
export interface GraphSource extends NamedGraph {
  texts?: string[];
  units: Nameable[];
}

/** A plan in any format, found by its content. An `InputError` says what is wrong, but not in which file. */
export function parsePlan(typed: string): ReadPlan {
  const text = stripVTControlCharacters(typed).replace(/^\uFEFF/, '');
  const lines = text.split(/\r?\n/);
  if (text.trimStart().startsWith('{')) return readJsonPlan(text, lines);
  if (DOT_HEADER.test(text)) return readDot(text);
  if (isSpecKit(lines)) return readSpecKit(lines);
  if (lines.some((line) => MERMAID_HEADER.test(line))) return readMermaid(lines);
  const list = readList(lines);
  if (list.nodes.length > 0) return list;
  const fault = text.trim() === '' ? 'it is empty' : 'it holds no plan';
  throw new InputError(
    `${fault}. Give a plan.json, a Task Master, beads, Ralph or Spec Kit file, a Markdown list, Mermaid or DOT.`,
  );
}

export async function loadGraph(path: string): Promise<GraphSource> {
  const isTask =
    /^(pawl\.ya?ml|task\.(ya?ml|toml))$/i.test(basename(path)) || (await stat(path).catch(() => null))?.isDirectory();
  if (isTask) {
    const { units } = await (await import('../load.js')).loadTask(path);
    return { ...graphOfUnits(units), units };
  }
  const text = await readText(path);
  try {
    const plan = /\.ya?ml$/i.test(path) ? await readYamlPlan(text) : parsePlan(text);
    return { ...plan, units: plan.nodes.map((id, index) => ({ id, title: plan.texts?.[index] })) };
  } catch (error) {
    throw error instanceof InputError
      ? new InputError(`${path}: ${error.message.replace(/^plan\.json: /, '')}`)
      : error;
  }
}

/** LoopsBench's module_dag.yaml is a plan.json in YAML. */
async function readYamlPlan(text: string): Promise<ReadPlan> {
  const { YamlFile } = await import('../yaml-file.js');
  const data = new YamlFile('as YAML', text).parse(z.unknown());
  return parsePlanJson(
    JSON.stringify(data ?? null, (_, value: unknown) =>
      value instanceof Map ? Object.fromEntries(value as Map<string, unknown>) : value,
    ),
  );
}

function readJsonPlan(text: string, lines: string[]): ReadPlan {
  const filled = lines.filter((line) => line.trim() !== '');
  if (filled.length > 1 && filled.slice(0, 2).every((line) => /^\{.*\}$/.test(line.trim()))) return readBeads(lines);
  const data = parseJson(text, 'it') as Record<string, unknown>;
  const hasTasks = (value: unknown): boolean => Array.isArray((value as { tasks?: unknown } | null)?.tasks);
  if (Object.keys(data).some((key) => /^(nodes|edges)$/i.test(key))) return parsePlanJson(text);
  if ('userStories' in data) return readRalph(data);
  const tagged = [data, data.master, ...Object.values(data)].find(hasTasks);
  if (tagged) return readTaskMaster(tagged);
  return 'id' in data ? readBeads([text]) : parsePlanJson(text);
}
