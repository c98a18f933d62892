import { setTimeout as sleep } from 'node:timers/promises';
import prettyMs from 'pretty-ms';
import { counted, oneLine, printable, trialName } from '../../engine/text.js';
import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { StatusReader, type RunStatus, type TrialRow } from '../../engine/inspect/run-status.js';
import { shortPath } from '../../engine/paths.js';
import { note, printJson } from './print.js';
import { progressCells } from './progress.js';
import { frameOf, openScreen, screenRows } from './screen.js';
import { colours, table } from './text.js';

const WATCH_MS = 1000;
const paint = colours(process.stdout);
const STATES = { running: paint.cyan, interrupted: paint.yellow, finished: paint.green };

export async function showStatus(run: RunFolder, { watch, json }: { watch?: boolean; json?: boolean }): Promise<void> {
  const reader = new StatusReader(run, cellsOf);
  if (watch) await watchUntilStopped(reader);
  const { status, rows } = await reader.read();
  if (json) printJson(status);
  else console.log(linesOf(status, rows).join('\n'));
}

/** Draws in place on a terminal. Elsewhere it prints again whenever a trial has moved. */
async function watchUntilStopped(reader: StatusReader): Promise<void> {
  const screen = openScreen();
  let printed = '';
  for (let now = await reader.read(); now.status.state === 'running'; now = await reader.read()) {
    const unfinished = now.rows.filter(({ status }) => status.outcome === 'unfinished');
    const lines = linesOf(now.status, unfinished);
    const progress = JSON.stringify([now.status.progress, unfinished.map(({ cells }) => cells)]);
    if (screen) screen(frameOf(lines.slice(0, screenRows() - 1)));
    else if (progress !== printed) note(lines.join('\n'));
    printed = progress;
    await sleep(WATCH_MS);
  }
  screen?.clear();
  screen?.done();
}

function cellsOf(record: TrialRecord): string[] {
  if (record.error !== null) return [paint.red(oneLine(record.error, 60))];
  return record.standing.seq === 1 ? [paint.dim('not begun')] : progressCells(record, paint);
}

function linesOf({ run, state, resume, procedure, progress, trials }: RunStatus, rows: TrialRow[]): string[] {
  const ended = trials.filter(({ outcome }) => outcome !== 'unfinished').length;
  // A check removes its folder as it ends, so a watcher may find no trace.
  const subject = procedure
    ? [`pawl ${procedure}`, ...trials.map(({ task }) => oneLine(task))].join(' of ')
    : `${ended} of ${counted(trials.length, 'trial')} ended`;
  // A procedure has no rounds or frontier, and no outcome but an error.
  const cells = procedure
    ? trials.flatMap(({ error }) => (error ? [[paint.red(oneLine(error, 200))]] : []))
    : rows.map(trialCells);
  return [
    `${printable(shortPath(run))}  ${STATES[state](state)}  ${paint.dim(subject)}`,
    ...table(cells, '  '),
    ...(progress ? [`  ${oneLine(progress, 200)}`] : []),
    ...advice(state, resume),
  ];
}

function trialCells({ status: { task, attempt, outcome, lastEventAt }, cells }: TrialRow): string[] {
  const age = prettyMs(Math.max(1000, Date.now() - Date.parse(lastEventAt)), { compact: true });
  return [oneLine(trialName(task, attempt)), outcome, paint.dim(`${age} ago`), ...cells];
}

function advice(state: RunStatus['state'], resume: string | null): string[] {
  if (resume) return [`${state === 'finished' ? 'Try the errors again' : 'Carry on'} with: ${printable(resume)}`];
  return state === 'interrupted'
    ? ['It cannot be resumed. Give the command that made it again, with a new --out.']
    : [];
}
