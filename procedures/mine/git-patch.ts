import { execa } from 'execa';
import { withTemporaryFolder } from '../../store/temporary-folder.js';
import type { Code } from './code.js';
import type { Hunk } from './hunks.js';

/** Line edits to one file. git cannot write these, since their context must suit every order of the units. */
export function editPatch(path: string, hunks: readonly Hunk[]): string {
  const [from, to] = [quoted(`a/${path}`), quoted(`b/${path}`)];
  return `diff --git ${from} ${to}\n--- ${from}\n+++ ${to}\n${hunks.map(hunkText).join('')}`;
}

/** What `git diff --binary` says of these paths. It serves for new, deleted and binary files, links and modes. */
export async function wholeFilesPatch(paths: readonly string[], before: Code, after: Code): Promise<string> {
  if (paths.length === 0) return '';
  return withTemporaryFolder('pawl-diff-', async (folder) => {
    // None of the user's settings may change the patch.
    const env = { PATH: process.env.PATH, GIT_DIR: folder, GIT_CONFIG_NOSYSTEM: '1', GIT_ATTR_NOSYSTEM: '1' };
    const git = execa({ env, extendEnv: false, encoding: 'latin1', stripFinalNewline: false, maxBuffer: Infinity });
    await git`git init --bare --template=`;
    const input = Buffer.from(commitOf('before', paths, before) + commitOf('after', paths, after), 'latin1');
    await git({ input })`git -c core.ignoreCase=false -c core.protectNTFS=false fast-import`;
    return (await git`git diff --binary --no-renames before after --`).stdout;
  });
}

/** Input for `git fast-import`, which takes any name and mode without a work tree. */
function commitOf(branch: string, paths: readonly string[], code: Code): string {
  const files = paths.map((path) => {
    const file = code.get(path);
    return file ? `M ${file.mode} inline ${quoted(path)}\ndata ${file.content.length}\n${file.content}\n` : '';
  });
  return `commit refs/heads/${branch}\ncommitter pawl <> 0 +0000\ndata 0\n${files.join('')}\n`;
}

function hunkText({ oldStart, newStart, rows }: Hunk): string {
  const range = (start: number, otherSign: string): string => {
    const count = rows.filter(({ sign }) => sign !== otherSign).length;
    return `${count === 0 ? start - 1 : start},${count}`;
  };
  const lines = rows.map(
    ({ sign, text }) => sign + text + (text.endsWith('\n') ? '' : '\n\\ No newline at end of file\n'),
  );
  return `@@ -${range(oldStart, '+')} +${range(newStart, '-')} @@\n${lines.join('')}`;
}

function quoted(path: string): string {
  const escaped = path.replace(/[^ -~]|["\\]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`);
  return /[ \\]/.test(escaped) ? `"${escaped}"` : path;
}
