import { posix } from 'node:path';
import { clipped } from '../../../traces/printable.js';
import type { Imported } from './imports.js';
import { isTest, type WorkTree } from './work-tree.js';

const MOST_EXCERPTS = 60;
const EXCERPT_CHARACTERS = 2400;
const LISTING_CHARACTERS = 4000;

export interface SourceExcerpt {
  path: string;
  text: string;
}

/** All of a repository that a model may be shown, beside the guidance. */
export interface Sample {
  listing: string;
  /** The beginnings of source files, the most imported first. */
  excerpts: SourceExcerpt[];
}

export function sampleOf({ sources }: WorkTree, imported: readonly Imported[]): Sample {
  const importers = new Map(imported.map(({ path, importers }) => [path, importers]));
  const weight = (path: string): number =>
    isTest(path) ? -1 : (importers.get(path) ?? importers.get(`${posix.dirname(path)}/`) ?? 0);
  const ranked = [...sources.keys()].sort((a, b) => weight(b) - weight(a));

  let room = LISTING_CHARACTERS;
  const listed = ranked.filter((path) => (room -= path.length + 1) >= 0).sort();
  const rest = ranked.length - listed.length;
  return {
    listing: [...listed, ...(rest > 0 ? [`and ${rest} more`] : [])].join('\n'),
    excerpts: ranked
      .filter((path) => /\S/.test(sources.get(path)!))
      .slice(0, MOST_EXCERPTS)
      .map((path) => ({ path, text: clipped(sources.get(path)!, EXCERPT_CHARACTERS) })),
  };
}
