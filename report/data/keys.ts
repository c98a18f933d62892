export interface Place {
  run?: string;
  /** `<task>/<attempt>` */
  trial?: string;
}

/** Names one part of the page's data, in a file and in a request alike. It holds no character that is special in HTML, but for `&`. */
export function keyOf(part: string, { run, trial }: Place): string {
  return new URLSearchParams({
    part,
    ...(run !== undefined && { run }),
    ...(trial !== undefined && { trial }),
  }).toString();
}

/** A name that several runs have had goes to the first, which had it before the others came. */
export function runNamed<Run extends { name: string; aliases: string[] }>(
  runs: readonly Run[],
  name: string | undefined,
): Run | undefined {
  if (name === undefined) return undefined;
  return runs.find((run) => run.name === name) ?? runs.find(({ aliases }) => aliases.includes(name));
}
