import { joinNames } from './names.js';

const MODE = / - (?:should panic|compile fail|compile)$/;
const DOC_LINE = / ?\(line (\d+)\)$/;

/** The heading of the test binary that this line announces, without the hash in its file name. */
export function parseBinary(line: string): string | null {
  const crate = /(?:^| {3})Doc-tests ([\w-]+)$/.exec(line)?.[1];
  if (crate) return joinNames(crate, 'doc');

  const start = line.lastIndexOf('Running ');
  const text = start < 0 ? '' : line.slice(start + 'Running '.length, start + 1000);
  const binary = /\/([\w-]+)-[\da-f]{16}(?:\.exe)?(?:[)` ]|$)/.exec(text)?.[1];
  if (!binary || /^`(?:\S*\/)?(?:rustc|rustdoc|sccache) |\/build-script-/.test(text)) return null;
  const [, unit, source] = /^(unittests )?([^(`]+) \(/.exec(text) ?? [];
  if (!source) return binary;
  return unit ? joinNames(binary, source) : source;
}

/** Reads `test NAME ... REST`, which may follow noise that had no newline. */
export function parseTestLine(line: string): { name: string; rest: string } | null {
  const start = line.indexOf('test ');
  const end = start < 0 ? -1 : line.indexOf(' ...', start);
  if (end < 0) return null;
  const text = withoutMode(line.slice(start + 'test '.length, end).trim());
  const name = start === 0 || DOC_LINE.test(text) ? text : /test (\S+)$/.exec(`test ${text}`)?.[1];
  return name ? { name, rest: line.slice(end + ' ... '.length) } : null;
}

export function withoutMode(name: string): string {
  return name.replace(MODE, '');
}

/** A doc test's name holds its line number, which moves whenever the file is edited. */
export function splitLineNumber(name: string): { name: string; line: number } {
  const match = DOC_LINE.exec(name);
  return match ? { name: name.slice(0, match.index).replace(/ -$/, ''), line: Number(match[1]) } : { name, line: 0 };
}

export function parseCargoTotals(line: string): { passed: number; failed: number } | null {
  const match = /test result: (?:ok|FAILED)\. (\d+) passed; (\d+) failed;/.exec(line);
  return match && { passed: Number(match[1]), failed: Number(match[2]) };
}
