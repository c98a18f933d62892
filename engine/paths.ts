import { relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { shellWord } from '../agents/shell.js';

/** A file that ships with Pawl. This module runs from dist/engine/. */
export function inPackage(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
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
