import { InputError } from '../../dags/input-error.js';
import type { Repository } from './repository.js';

const DEFAULT_COMMITS = 100;
const MAX_COMMITS = 20_000;

export interface Commit {
  hash: string;
  /** Positions among the chosen commits. A baseline has none. */
  parents: number[];
  author: string;
  date: string;
  subject: string;
}

export interface RangeOptions {
  range?: string;
  since?: string;
  allCommits?: boolean;
}

/** The baseline first, each commit after its parents, and how many commits of the range are left out. */
export async function selectCommits(
  repository: Repository,
  options: RangeOptions,
): Promise<{ commits: Commit[]; hidden: number }> {
  const { from, tip } = await endsOf(repository, options.range);
  const since = options.since === undefined ? [] : [`--max-age=${await secondsOf(repository, options.since)}`];
  const maxCount = (from ?? options.since) === undefined ? DEFAULT_COMMITS : MAX_COMMITS + 1;
  const limits = ['--first-parent', `--max-count=${maxCount}`, ...since, tip, ...(from ? [`^${from}`] : [])];
  const mainLine = (await repository.lines(['rev-list', '--parents', ...limits]))
    .map((row) => row.split(' '))
    .reverse();
  if (mainLine.length === 0) {
    const [flag, typed] = options.since === undefined ? ['--range', options.range] : ['--since', options.since];
    throw new InputError(
      `${flag} ${typed}: it holds no commit of ${repository.path}. Write OLDER..NEWER, or go further back.`,
    );
  }
  // If A has moved on since B branched from it, the baseline is the commit that B branched from.
  const baseline = mainLine[0]![1] ?? mainLine.shift()![0]!;
  const total = Number((await repository.lines(['rev-list', '--count', tip, `^${baseline}`]))[0]);
  if ((options.allCommits ? total : mainLine.length) > MAX_COMMITS)
    throw new InputError(`${repository.path}: the range has more than ${MAX_COMMITS} commits. Narrow it with --range.`);

  const rows = options.allCommits
    ? (await repository.lines(['rev-list', '--parents', '--topo-order', '--reverse', tip, `^${baseline}`])).map((row) =>
        row.split(' '),
      )
    : mainLine.map((row) => row.slice(0, 2));
  const inRange = new Set(rows.map(([hash]) => hash));
  // A branch that began before the range has the commit that it began from as its baseline.
  const baselines = new Set([baseline, ...rows.flatMap(([, first]) => (first && !inRange.has(first) ? [first] : []))]);
  const commits = await describe(repository, [...[...baselines].map((hash) => [hash]), ...rows]);
  return { commits, hidden: total - rows.length };
}

async function endsOf(repository: Repository, range = 'HEAD'): Promise<{ from: string | undefined; tip: string }> {
  const hashOf = async (revision: string): Promise<string> => {
    const hash = await repository.resolve(revision);
    if (hash) return hash;
    if (revision === 'HEAD')
      throw new InputError(`${repository.path}: it has no commit yet. Commit, or name a --range.`);
    throw new InputError(
      `--range: ${repository.path} has no commit ${JSON.stringify(revision)}. Fetch it, or see \`git log\` there.`,
    );
  };
  const [, from, to] = /^(.*?)\.{2,3}(.*)$/.exec(range) ?? [];
  if (from === undefined) return { from, tip: await hashOf(range) };
  return { from: from ? await hashOf(from) : undefined, tip: await hashOf(to || 'HEAD') };
}

/** git reads a date that it cannot parse as the present moment, so that result is refused. */
async function secondsOf(repository: Repository, since: string): Promise<number> {
  const units: Record<string, string> = { m: 'minutes', h: 'hours', d: 'days', w: 'weeks' };
  const words = since
    .replace(/^(\d+)([mhdw])$/, (_, count: string, unit: string) => `${count} ${units[unit]} ago`)
    .replace(/^\d{4}-\d\d-\d\d$/, '$& 00:00:00');
  const [seconds, now] = (await repository.lines(['rev-parse', `--since=${words}`, '--since=now'])).map((row) =>
    Number(row.split('=')[1]),
  );
  if (Math.abs(now! - seconds!) > 1) return seconds!;
  throw new InputError(
    `--since: ${JSON.stringify(since)} is no time in the past. Write 2026-01-05, yesterday, 12h or 3d.`,
  );
}

async function describe(repository: Repository, rows: string[][]): Promise<Commit[]> {
  const hashes = rows.map(([hash]) => hash!);
  const format = ['rev-list', '--no-walk=unsorted', '--stdin', '--encoding=UTF-8', '--format=%aN%x00%cI%x00%s'];
  const lines = (await repository.git(format, `${hashes.join('\n')}\n`)).toString().split('\n');
  const positions = new Map(hashes.map((hash, position) => [hash, position]));
  return rows.map(([hash, ...parents], position) => {
    const [author = '', date = '', subject = ''] = lines[2 * position + 1]!.split('\0');
    return {
      hash: hash!,
      parents: parents.flatMap((parent) => positions.get(parent) ?? []),
      author,
      date,
      subject: subject.slice(0, 300),
    };
  });
}
