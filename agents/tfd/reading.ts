import ignore from 'ignore';
import { failure, success, type Answer } from './command.js';
import type { Workspace } from './workspace.js';

const MAX_LISTED = 100;
const MAX_LINES = 200;
const MAX_MATCH_CHARACTERS = 200;

export function findFiles(workspace: Workspace, pattern?: string | null): Answer {
  return listing(matching(workspace, pattern), 'No file matches. Try a wider pattern, or none.');
}

export function searchCode(workspace: Workspace, query: string, pattern?: string | null): Answer {
  const wanted = query.toLowerCase();
  const matches = matching(workspace, pattern).flatMap((path) => {
    const text = workspace.read(path) ?? '';
    if (text.includes('\0')) return [];
    return text
      .split('\n')
      .flatMap((line, index) =>
        line.toLowerCase().includes(wanted) ? `${path}:${index + 1}: ${line.slice(0, MAX_MATCH_CHARACTERS)}` : [],
      );
  });
  return listing(matches, 'No line holds that text. The query is plain text, not a regular expression.');
}

export function viewFile(workspace: Workspace, path: string, start?: number | null, end?: number | null): Answer {
  const text = workspace.read(path);
  if (text === null) return failure(`${path} is not a file that can be shown. List the files with find_files.`);
  const lines = text.replace(/\n$/, '').split('\n');
  const first = start ?? 1;
  const last = Math.min(end ?? Infinity, first + MAX_LINES - 1, lines.length);
  if (first > last) return failure(`${path} has lines 1 to ${lines.length}. Ask for a range within those.`);
  const shown = lines.slice(first - 1, last).map((line, index) => `${first + index}\t${line}`);
  return success([`${path}, lines ${first} to ${last} of ${lines.length}:`, ...shown].join('\n'));
}

/** As in .gitignore, a pattern with no slash matches at any depth. */
function matching(workspace: Workspace, pattern?: string | null): string[] {
  const glob = pattern?.replace(/^\.(\/|$)/, '');
  const rule = ignore({ allowRelativePaths: true }).add(glob || '*');
  return workspace.files().filter((path) => rule.ignores(path));
}

function listing(lines: string[], none: string): Answer {
  const more = lines.length > MAX_LISTED ? [`and ${lines.length - MAX_LISTED} more. Ask for something narrower.`] : [];
  return success([...lines.slice(0, MAX_LISTED), ...more].join('\n') || none);
}
