import { join } from 'node:path';
import { InputError } from '../../dags/input-error.js';
import type { Nameable } from '../../dags/plan-match.js';
import { graphOfUnits, type NamedGraph } from '../../dags/plan-scores.js';
import { isFolder, isTask, loadTask, type FormatReader } from '../load.js';
import { readText } from '../text-file.js';
import { describeReading, fewWarnings, type EdgeBasis, type ParsedPlan } from './draft.js';
import { parsePlanFile } from './parse.js';
import { namesIn, readTaskFiles } from './task-files.js';

/** Where tools keep the plan within a folder of theirs. */
const USUAL_NAMES = ['tasks.md', 'tasks.json', 'issues.jsonl', 'prd.json', 'tasks'];

/** How a task or a plan file was read. */
export interface Reading {
  format: string;
  nodes: number;
  edges: number;
  basis: EdgeBasis;
  /** The same, as a sentence. */
  summary: string;
}

/** A task or a plan file, as a graph whose nodes others can be matched to. */
export interface GraphSource extends NamedGraph {
  texts?: string[];
  units: Nameable[];
  reading: Reading;
  warnings: string[];
}

/** Reads a plan file or a folder of task files. Each warning names the path. */
export async function loadPlan(path: string): Promise<ParsedPlan> {
  const plan = (await isFolder(path)) ? await loadFolder(path) : await parsePlanFile(path, await readText(path));
  return { ...plan, warnings: fewWarnings(plan.warnings).map((warning) => `${path}: ${warning}`) };
}

export async function loadGraph(path: string, formats: readonly FormatReader[]): Promise<GraphSource> {
  if (await isTask(path, formats)) {
    const { units, format } = await loadTask(path, formats);
    const graph = graphOfUnits(units);
    return {
      ...graph,
      units,
      reading: readingOf({ ...graph, format: `a ${format} task`, basis: 'stated' }),
      warnings: [],
    };
  }
  const plan = await loadPlan(path);
  const { nodes, edges, texts, warnings } = plan;
  return {
    nodes,
    edges,
    texts,
    units: nodes.map((id, at) => ({ id, title: texts?.[at] })),
    reading: readingOf(plan),
    warnings,
  };
}

function readingOf(plan: Parameters<typeof describeReading>[0]): Reading {
  const { format, nodes, edges, basis } = plan;
  return { format, nodes: nodes.length, edges: edges.length, basis, summary: describeReading(plan) };
}

async function loadFolder(path: string): Promise<ParsedPlan> {
  const names = await namesIn(path);
  const usual = USUAL_NAMES.find((name) => names.includes(name));
  if (usual) {
    const inner = join(path, usual);
    const plan = (await isFolder(inner)) ? await loadFolder(inner) : await parsePlanFile(inner, await readText(inner));
    return { ...plan, format: `${plan.format} (${usual})` };
  }
  const plan = await readTaskFiles(path, names);
  if (plan) return plan;
  throw new InputError(
    `${path}: there is no pawl.yaml in this folder, and no task files. Name a task's folder or a plan.`,
  );
}
