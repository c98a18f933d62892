import { posix } from 'node:path';
import type { ProjectFiles } from '../recipe.js';

/** Manifests below these are other people's, or are data for tests. */
const NOT_A_PROJECT = /(?:^|\/)(?:\.[^/]+|node_modules|vendor|third_party|testdata|(?:__)?fixtures(?:__)?)\//;
export const SAMPLE_FOLDER = /(?:^|\/)(?:examples?|samples?|docs?|templates?)(?:\/|$)/;

/** The files below a folder, as if it were the root. */
export function below(files: ProjectFiles, folder: string): ProjectFiles {
  if (folder === '') return files;
  const prefix = `${folder}/`;
  return {
    paths: files.paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length)),
    read: (path) => files.read(prefix + path),
  };
}

export function isInside(path: string, folder: string): boolean {
  return path !== folder && (folder === '' || path.startsWith(`${folder}/`));
}

/** The folders that hold a file with such a name, in order. The root is the empty string. */
export function foldersWith({ paths }: ProjectFiles, name: RegExp): string[] {
  const found = paths.filter((path) => name.test(posix.basename(path)) && !NOT_A_PROJECT.test(path));
  return [...new Set(found.map((path) => path.slice(0, Math.max(0, path.lastIndexOf('/')))))].sort();
}

/** Empty if the file is missing or cannot be read. */
export async function textOf(files: ProjectFiles, path: string): Promise<string> {
  return files.paths.includes(path) ? files.read(path).catch(() => '') : '';
}

/** Empty if the manifest is malformed: the plain recipe that follows fails with the tool's own message. */
export async function manifestOf(
  files: ProjectFiles,
  path: string,
  parse: (text: string) => unknown,
): Promise<Record<string, unknown>> {
  try {
    return tableAt(parse((await textOf(files, path)).replace(/^\uFEFF/, '')));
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
