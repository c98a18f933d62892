import { posix } from 'node:path';
import { shellWord } from '../../agents/shell.js';
import type { TrialContext } from '../../activities/trial/context.js';
import { startingSpec } from '../../activities/trial/setup.js';
import { PLACE_NAMES } from '../../sandbox/sandbox.js';

/** The command must fit in one argument. */
const MAX_LINES = 600;
const LINE_LENGTH = { least: 24, most: 100 };
const MAX_FILES = 200;
const OTHER_EXTENSIONS = ['.diff', '.patch', '.txt', '.bak', '.orig', '.sh'];

/**
 * The files of the agent's image, with what `setup` added to it, that have any of these lines. `like` are paths whose
 * extensions are searched. The workspace hides the image's own working folder, unless `withWorkdir` is set.
 */
export async function searchImage(
  context: TrialContext,
  { lines, like, withWorkdir }: { lines: string[]; like: string[]; withWorkdir: boolean },
  signal: AbortSignal,
): Promise<Map<string, string>> {
  const patterns = lines.filter((line) => line.length >= LINE_LENGTH.least && !line.includes('\0'));
  if (!context.provider.usesImages || patterns.length === 0) return new Map();
  const step = Math.ceil(patterns.length / MAX_LINES);
  const sample = patterns.filter((_, at) => at % step === 0).map((line) => line.slice(0, LINE_LENGTH.most));
  const extensions = new Set([...OTHER_EXTENSIONS, ...like.map((path) => posix.extname(path)).filter(Boolean)]);

  const spec = { ...(await startingSpec(context, context.tester, signal)), services: {} };
  await context.provider.reap(spec.label);
  const sandbox = await context.provider.open(withWorkdir ? { ...spec, workdir: '/.pawl/start' } : spec);
  try {
    // The tester's own folders hold the hidden tests.
    const skipped = ['/proc', '/sys', '/dev', '/.pawl', ...PLACE_NAMES.map((name) => sandbox.places[name])];
    const anyOf = (test: string, values: string[]): string =>
      values.map((value) => `${test} ${shellWord(value)}`).join(' -o ');
    const names = anyOf(
      '-name',
      [...extensions].map((extension) => `*${extension}`),
    );
    const command = `find / \\( ${anyOf('-path', skipped)} \\) -prune -o -type f -size -2000k \\( ${names} \\) \
-exec grep -lF -e ${shellWord(sample.join('\n'))} {} + | head -n ${MAX_FILES} |
while IFS= read -r file; do printf '%s\\0' "$file"; tr -d '\\000' < "$file"; printf '\\0'; done`;
    const chunks: Buffer[] = [];
    await sandbox.run(command, {
      signal,
      env: { LC_ALL: 'C' },
      onStdout: (chunk) => chunks.push(chunk),
      onStderr: () => undefined,
    });
    const files = Buffer.concat(chunks)
      .toString()
      .matchAll(/([^\0]*)\0([^\0]*)\0/g);
    return new Map([...files].map(([, path = '', text = '']) => [path, text]));
  } finally {
    await sandbox.close();
  }
}
