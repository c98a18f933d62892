import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { shellWord } from '../agents/shell.js';

/** A file that ships with Pawl. This module runs from dist/cli/. */
export function inPackage(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function onPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.map((folder) => join(folder, name)).find(isProgram);
}

/** From the working folder if it is below that, else whole. */
export function shortPath(path: string): string {
  const near = relative('.', path);
  return near.startsWith('..') ? resolve(path) : near || '.';
}

/** The command that carries on the run in this folder. */
export function resumeLine(folder: string): string {
  return `pawl resume ${shellWord(shortPath(folder))}`;
}
