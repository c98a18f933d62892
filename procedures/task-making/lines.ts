/** Each line keeps its line end, so joining them gives the text again. */
export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** As much of a log as belongs in an error message. */
export function endOfLog(log: string): string {
  return log.trim().split('\n').slice(-15).join('\n');
}
