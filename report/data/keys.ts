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
