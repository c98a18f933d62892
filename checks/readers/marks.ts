import { stripColour } from './lines.js';

/** A runner that writes a report for Pawl prints one of these before its output, and one after it. */
const MARK = /# pawl report (\w{1,20}) (begins|ends)/;

export function withoutMarks(output: string): string {
  return output.replace(new RegExp(`${MARK.source}\r?\n`, 'g'), '');
}

/**
 * Makes a visitor of lines that gives `visit` each runner's report in place of all that was printed while it ran.
 * A command that indents or prefixes a runner's lines has given them another meaning, so they are read as they stand.
 */
export function withReports(reportOf: (id: string) => string, visit: (line: string) => void): (line: string) => void {
  const running = new Set<string>();
  return (line) => {
    const [, id, word] = MARK.exec(line) ?? [];
    if (id === undefined) {
      if (running.size === 0) visit(line);
    } else if (word === 'ends') {
      running.delete(id);
    } else if (!running.has(id) && line.search(MARK) === 0) {
      const lines = stripColour(reportOf(id)).match(/[^\r\n]+/g) ?? [];
      if (lines.length > 0) running.add(id);
      for (const text of lines) if (text.trim() !== '') visit(text.trimEnd());
    }
  };
}
