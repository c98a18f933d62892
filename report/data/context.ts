import { open } from 'node:fs/promises';
import { join } from 'node:path';
import type { AuditResult } from '../../procedures/audit/result.js';
import type { JudgeResult } from '../../procedures/judge/result.js';
import { fileInside } from '../../store/confined.js';
import type { Comparison } from '../../traces/comparison/comparison.js';
import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';

/** One thing that an agent said or did. */
export type Act =
  | { type: 'message'; text: string }
  | { type: 'tool-call'; id: string; name: string; input: Record<string, unknown> }
  | { type: 'tool-result'; id: string; output: string; failed: boolean }
  | { type: 'compaction' };

/** What the report needs from folders that it may not import. The engine hands it in. */
export interface Tools {
  /** An audit's result, and the record that it is from. A stopped one has the commits that it did test. */
  audit(run: RunFolder, record: TrialRecord): Promise<{ result: AuditResult; record: TrialRecord }>;
  judgeResult(record: TrialRecord): JudgeResult;
  /** What a log says of one failing test. */
  failureText(log: string, test: string): string | null;
  /** The acts in a round's `stream.jsonl`; `null` for an agent that has no stream. */
  actsOf(record: TrialRecord, stream: Buffer): Act[] | null;
  /** The comparison as `pawl compare` prints it. The first row of each table is its heading. */
  tablesOf(comparison: Comparison): { title: string; rows: string[][] }[];
}

export interface RunContext {
  /** Unique among the report's runs. */
  name: string;
  run: RunFolder;
  tools: Tools;
  /** About how many characters of logs, diffs and transcripts one part of the data may hold. */
  room: number;
}

export interface TrialContext extends RunContext {
  /** `trials/<task>/<attempt>` */
  address: string;
  record: TrialRecord;
}

/** Text whose middle may have been left out. */
export interface Excerpt {
  text: string;
  leftOut: number;
  /** The file that has all of it, from the run's folder. */
  path: string | null;
}

/** A trace names its own logs, and may come from anyone. Only the trials' files are shown, and none through a link. */
export function sizeOfShownFile(run: RunFolder, path: string): number | null {
  const names = path.split('/');
  const isPlain = names.every((name) => name !== '..' && name !== '.' && name !== '' && !name.includes('\0'));
  return isPlain && names[0] === 'trials' ? (fileInside(run.path, path)?.size ?? null) : null;
}

/** `null` if there is no such file. */
export async function excerptOfFile(run: RunFolder, path: string | null, limit: number): Promise<Excerpt | null> {
  const size = path === null ? null : sizeOfShownFile(run, path);
  if (size === null) return null;
  const file = await open(join(run.path, path!));
  try {
    const part = async (from: number, length: number): Promise<string> =>
      (await file.read(Buffer.alloc(length), 0, length, from)).buffer.toString();
    if (size <= limit) return { text: await part(0, size), leftOut: 0, path };
    const half = Math.floor(limit / 2);
    return { text: joined(await part(0, half), await part(size - half, half)), leftOut: size - 2 * half, path };
  } finally {
    await file.close();
  }
}

export function excerptOfText(text: string, limit: number, path: string | null = null): Excerpt {
  if (text.length <= limit) return { text, leftOut: 0, path };
  const half = Math.floor(limit / 2);
  return { text: joined(text.slice(0, half), text.slice(text.length - half)), leftOut: text.length - 2 * half, path };
}

function joined(start: string, end: string): string {
  return `${start}\n[…]\n${end}`;
}
