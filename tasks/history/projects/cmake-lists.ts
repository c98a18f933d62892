import type { ProjectFiles } from '../recipe.js';
import { ownPaths, textOf } from './files.js';

/** One command of a CMake file. */
export interface Call {
  path: string;
  /** In lower case. */
  name: string;
  words: string[];
}

const STRING_OR_COMMENT = /("(?:\\.|[^"\\])*")|#\[(=*)\[[^]*?\]\2\]|#.*/g;
const CALL = /^[ \t]*(\w+)[ \t]*\(((?:"(?:\\.|[^"\\])*"|[^")])*)\)/gm;

/** The commands of the project's own CMake files. A command's words end at its first closing bracket. */
export async function readCalls(files: ProjectFiles): Promise<Call[]> {
  const paths = ownPaths(files).filter((path) => /(?:^|\/)CMakeLists\.txt$|\.cmake(?:\.in)?$/.test(path));
  const calls = paths.map(async (path) => {
    const text = (await textOf(files, path)).replace(STRING_OR_COMMENT, '$1');
    return [...text.matchAll(CALL)].map(([, name = '', words = '']) => ({
      path,
      name: name.toLowerCase(),
      words: (words.match(/"(?:\\.|[^"\\])*"|[^\s(]+/g) ?? []).map((word) => word.replace(/^"|"$/g, '')),
    }));
  });
  return (await Promise.all(calls)).flat();
}
