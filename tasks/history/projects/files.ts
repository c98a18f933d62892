import { posix } from 'node:path';
import type { ProjectFiles } from '../recipe.js';

/** Manifests below these are other people's, or are data for tests. */
const NOT_A_PROJECT = new RegExp(
  `(?:^|/)(?:${[
    String.raw`\.[^/]+|node_modules|bower_components|site-packages|venv|Pods|_deps|subprojects`,
    '_?vendor(?:ed|s)?|(?:third|3rd)[-_]?party|extern(?:als?)?|deps',
    'test[-_]?(?:data|resources|projects?)|(?:__|tests?[-_])?fixtures?(?:__)?|src/(?:it|(?:main|test)/resources)',
  ].join('|')})/`,
  'i',
);
export const SAMPLE_FOLDER = /(?:^|\/)(?:examples?|samples?|demos?|docs?|templates?)(?:\/|$)/;

/** The files below a folder, as if it were the root. */
export function below(files: ProjectFiles, folder: string): ProjectFiles {
  if (folder === '') return files;
  const prefix = `${folder}/`;
  return {
    paths: files.paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length)),
    read: (path) => files.read(prefix + path),
  };
}

/** The files that are in none of these folders. */
export function without(files: ProjectFiles, folders: readonly string[]): ProjectFiles {
  const paths = files.paths.filter((path) => !folders.some((folder) => isInside(path, folder)));
  return { paths, read: (path) => files.read(path) };
}

/** The paths that are neither vendored nor data for tests. */
export function ownPaths({ paths }: ProjectFiles): string[] {
  return paths.filter((path) => !NOT_A_PROJECT.test(path));
}

/** The top-level folders that hold other people's code. */
export function vendoredFolders({ paths }: ProjectFiles): string[] {
  const folders = paths.flatMap((path) => /^(_?vendor(?:ed)?|(?:third|3rd)[-_]?party)\//i.exec(path)?.[1] ?? []);
  return [...new Set(folders)];
}

export function isInside(path: string, folder: string): boolean {
  return path !== folder && (folder === '' || path.startsWith(`${folder}/`));
}

/** The folders that hold a file with such a name, in order. The root is the empty string. */
export function foldersWith({ paths }: ProjectFiles, name: RegExp): string[] {
  const found = paths.filter((path) => name.test(posix.basename(path)) && !NOT_A_PROJECT.test(path));
  return [...new Set(found.map((path) => path.slice(0, Math.max(0, path.lastIndexOf('/')))))].sort();
}

/** Empty if the file is missing or cannot be read. Has no byte-order mark, and its lines end in LF. */
export async function textOf(files: ProjectFiles, path: string): Promise<string> {
  const text = files.paths.includes(path) ? await files.read(path).catch(() => '') : '';
  return text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
}

/** Empty if the manifest is malformed: the plain recipe that follows fails with the tool's own message. */
export async function manifestOf(
  files: ProjectFiles,
  path: string,
  parse: (text: string) => unknown,
): Promise<Record<string, unknown>> {
  try {
    return tableAt(parse(await textOf(files, path)));
  } catch {
    return {};
  }
}

/** The table under these keys, or an empty one. */
export function tableAt(value: unknown, ...keys: string[]): Record<string, unknown> {
  const table = typeof value === 'object' && value && !Array.isArray(value) ? (value as Record<string, unknown>) : {};
  const [key, ...rest] = keys;
  return key === undefined ? table : tableAt(table[key], ...rest);
}

export function stringsIn(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === 'string') : [];
}
