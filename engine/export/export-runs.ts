import { statSync } from 'node:fs';
import { open, rename, rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import { InputError } from '../../dags/input-error.js';
import { openToRead } from '../folders/open-to-read.js';
import type { Chat, Choice, Found } from './chat.js';
import { fromJudging } from './judgings.js';
import { fromTrial } from './trials.js';

interface Report {
  conversations: number;
  /** Where each came from, in the order of the lines. */
  sources: { run: string; source: string }[];
  leftOut: Record<string, number>;
}

type Finder = { path: string; find: () => AsyncGenerator<Found> };

type ChatWriter = (chat: Chat) => Promise<void> | void;

/** Writes the chosen conversations to a file, or hands them one at a time to a function. */
export async function exportRuns(paths: string[], choice: Choice, to: string | ChatWriter): Promise<Report> {
  const finders: Finder[] = [];
  // Every folder is checked before a line is written, and one that is named twice counts once.
  for (const path of new Map(paths.map((path) => [resolve(path), path])).values()) {
    finders.push(...(await findersIn(path, choice)));
  }
  return typeof to === 'string' ? toFile(to, finders) : gather(finders, to);
}

async function findersIn(path: string, choice: Choice): Promise<Finder[]> {
  const run = await openToRead(path);
  const procedure = await run.procedure();
  if (procedure && !procedure.header.judging)
    throw new InputError(`${path}: it holds no conversations. Name a folder of \`pawl run\` or \`pawl judge\`.`);
  // A choice that applies to neither kind must not pass everything through as if it had been met.
  if (procedure && choice.resolved && !choice.agreeing)
    throw new InputError(`${path}: --resolved chooses trials, and it holds judgings. Choose those with --agreeing.`);
  if (!procedure && choice.agreeing && !choice.resolved)
    throw new InputError(`${path}: --agreeing chooses judgings, and it holds trials. Choose those with --resolved.`);
  if (procedure) return [{ path, find: () => fromJudging(run, procedure, choice) }];
  return run.trials().map((trial) => ({ path, find: () => fromTrial(run, trial, choice) }));
}

async function gather(finders: Finder[], write: ChatWriter): Promise<Report> {
  const report: Report = { conversations: 0, sources: [], leftOut: {} };
  for (const { path, find } of finders) {
    for await (const found of find()) {
      if ('leftOut' in found) {
        report.leftOut[found.leftOut] = (report.leftOut[found.leftOut] ?? 0) + 1;
      } else {
        await write(found.chat);
        report.conversations = report.sources.push({ run: path, source: found.source });
      }
    }
  }
  return report;
}

/** An older file is replaced only by a whole export that holds something. */
async function toFile(out: string, finders: Finder[]): Promise<Report> {
  const draft = `${out}.${process.pid}.part`;
  const file = await open(draft, 'w').catch(({ code }: NodeJS.ErrnoException) => {
    throw new InputError(`--out: ${out} cannot be written (${code}). Name a file in a folder that exists.`);
  });
  try {
    if (statSync(out, { throwIfNoEntry: false })?.isFile() === false)
      throw new InputError(`--out: ${out} is not a plain file. Name one, or omit --out for standard output.`);
    const report = await gather(finders, (chat) => file.appendFile(`${JSON.stringify(chat)}\n`));
    if (report.conversations > 0) await rename(draft, out);
    return report;
  } finally {
    await file.close();
    await rm(draft, { force: true });
  }
}
