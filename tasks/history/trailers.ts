import type { Commit } from './range.js';
import type { Repository } from './repository.js';

export interface CommitTrailer {
  commit: string;
  value: string;
  /** Set if it is in a commit that a merge hides. `commit` is then that merge. */
  isHidden: boolean;
}

/** The values of the trailers with this key, in the commits after the baseline. */
export async function trailersIn(
  repository: Repository,
  commits: readonly Commit[],
  key: string,
): Promise<CommitTrailer[]> {
  const range = [commits.at(-1)!.hash, `^${commits[0]!.hash}`];
  const format = `--format=%H%x00%(trailers:key=${key},valueonly,unfold,separator=%x00)`;
  const rows = await repository.lines(['rev-list', '--regexp-ignore-case', `--grep=^${key} *:`, format, ...range]);
  const walked = new Set(commits.map(({ hash }) => hash));
  const trailers: CommitTrailer[] = [];
  for (const [hash = '', ...values] of rows.filter((row) => row.includes('\0')).map((row) => row.split('\0'))) {
    const isHidden = !walked.has(hash);
    const later = isHidden
      ? new Set(await repository.lines(['rev-list', '--ancestry-path', range[0]!, `^${hash}`]))
      : null;
    const commit = later ? commits.find((other) => later.has(other.hash))?.hash : hash;
    for (const value of values) if (commit && value.trim()) trailers.push({ commit, value: value.trim(), isHidden });
  }
  return trailers;
}
