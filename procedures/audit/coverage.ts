import { under } from '../../checks/readers/names.js';
import type { Verdict } from '../../dags/verdicts.js';
import { shortHash } from '../../traces/figures.js';
import { listed } from '../../traces/printable.js';
import type { TrialRecord } from '../../traces/record.js';
import { historyOf, jobOf } from '../history/events.js';
import type { Recognition } from './recognition.js';

/** What an audit ran, and what it did not. */
export interface Coverage {
  /** The commands of the last commit, and what they reported; `null` if none ran. */
  ran: (Omit<Recognition, 'leftOut'> & Record<Verdict, number>) | null;
  /** A sentence for each part of the repository that was not tested. */
  leftOut: string[];
}

/** `verdicts` are those at the last commit. A test that did not run there still has its earlier verdict in them. */
export function coverageOf(record: TrialRecord, verdicts: ReadonlyMap<string, Verdict>): Coverage {
  const [recognition] = record.notesOf('recognised');
  if (!recognition) return { ran: null, leftOut: [] };
  const { setup, build, suites } = recognition;
  const audited = record.notesOf('audited');
  const unreached = new Set(audited.at(-1)?.unreached);
  const names = audited.at(-1)?.checkpoint === null ? [] : [...verdicts.keys()].filter((name) => !unreached.has(name));
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const name of names) counts[verdicts.get(name)!]++;

  const hasTestIn = (folder: string): boolean => names.some((name) => name.startsWith(under(folder)));
  const silent = names.length === 0 ? [] : suites.filter((suite) => !hasTestIn(suite.package));
  const { commits } = historyOf(record);
  const unloaded = audited
    .filter(({ earlierUnloaded }) => earlierUnloaded)
    .map(({ commit }) => shortHash(commits[commit]!.hash));
  const code = jobOf(record, 'audit').scope ? 'this code' : listed(unloaded);
  const leftOut = [
    ...recognition.leftOut,
    ...silent.map((suite) => `The test command of ${suite.package} reported no test.`),
    ...(unloaded.length > 0
      ? [`Some earlier tests do not load on ${code}, so only edits to their own code and data were looked for.`]
      : []),
  ];
  return { ran: { setup, build, suites, ...counts }, leftOut };
}
