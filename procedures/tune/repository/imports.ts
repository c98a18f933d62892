import { posix } from 'node:path';
import { isTest, type WorkTree } from './work-tree.js';

/** Finds a module by its whole path, or by an ending that no other has. Neither has an extension. */
interface Modules {
  at: (stem: string) => string | undefined;
  endingIn: (stem: string) => string | undefined;
}

interface Language {
  files: RegExp;
  /** The modules that a file imports. */
  imports(text: string, folder: string, modules: Modules, goModule: string): (string | undefined)[];
}

export interface Imported {
  /** For Go, a package's folder. */
  path: string;
  importers: number;
}

const stemOf = (path: string): string => path.replace(/\.\w+$/, '');
const captures = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map((match) => match[1]!);

const LANGUAGES: Language[] = [
  {
    files: /\.(?:[cm]?[jt]sx?|vue|svelte)$/,
    imports: (text, folder, { at, endingIn }) =>
      captures(text, /\b(?:from|import|require) ?\(?['"]((?:\.|[@~]\/)[^'"\n]*)['"]/g).map((name) => {
        const stem = name.replace(/\.(?:[cm]?[jt]sx?|vue|svelte)$|\/$/, '');
        return name.startsWith('.') ? at(posix.join(folder, stem)) : endingIn(stem.slice(2));
      }),
  },
  {
    files: /\.py$/,
    imports: (text, folder, { at, endingIn }) => {
      const find = (name: string): string | undefined => {
        const dots = /^\.*/.exec(name)![0].length;
        const stem = name.slice(dots).replaceAll('.', '/');
        if (dots > 0) return at(posix.join(folder, '../'.repeat(dots - 1), stem || '.'));
        // A bare name, such as `json`, must not be taken for a module deep in some package.
        return at(stem) ?? at(`src/${stem}`) ?? (stem.includes('/') ? endingIn(stem) : undefined);
      };
      const nameIn = (item: string): string => /[\w.]+|$/.exec(item)![0];
      const taken = [...text.matchAll(/^[ \t]*from ([\w.]+) import (\([^()]*\)|.+)/gm)].flatMap(([, from, list]) =>
        list!
          .replace(/,\s*\)$/, '')
          .split(',')
          .map((item) => find(`${from!.replace(/\w$/, '$&.')}${nameIn(item)}`) ?? find(from!)),
      );
      return [
        ...taken,
        ...captures(text, /^[ \t]*import (.+)/gm).flatMap((list) => list.split(',').map(nameIn).map(find)),
      ];
    },
  },
  {
    files: /\.go$/,
    imports: (text, _folder, _modules, goModule) =>
      captures(text, /^(?:import)?[ \t]+(?:[\w.]+ )?"([^"\n]+)"\r?$/gm)
        .filter((name) => goModule !== '' && name.startsWith(`${goModule}/`))
        .map((name) => `${name.slice(goModule.length + 1)}/`),
  },
  {
    files: /\.rs$/,
    imports: (text, folder, { at }) => {
      const crate = /^(?:.*\/)?src(?=\/|$)/.exec(folder)?.[0] ?? folder;
      return captures(text, /\bcrate::(\w+(?:::\w+)*)/g).map((name) =>
        name
          .split('::')
          .map((_, index, parts) => at(posix.join(crate, ...parts.slice(0, index + 1))))
          .findLast(Boolean),
      );
    },
  },
  {
    files: /\.(?:java|kt|scala)$/,
    imports: (text, _folder, { endingIn }) =>
      captures(text, /^import (?:static )?([\w.]+?\.[A-Z]\w*)/gm).map((name) => endingIn(name.replaceAll('.', '/'))),
  },
  {
    files: /\.(?:rb|[ch](?:pp)?|cc)$/,
    imports: (text, folder, { at, endingIn }) =>
      captures(text, /^[ \t]*(?:# ?include|require_relative) ['"]([^'"\n]+)['"]/gm)
        .map(stemOf)
        .map((stem) => at(posix.join(folder, stem)) ?? endingIn(stem)),
  },
];

/** Most imported first. Imports are read by pattern, and those in tests do not count. */
export async function mostImported(tree: WorkTree): Promise<Imported[]> {
  const goModule = /^module (\S+)/m.exec(await tree.read('go.mod'))?.[1] ?? '';
  const counts = new Map<string, number>();
  for (const language of LANGUAGES) {
    const own = [...tree.sources.keys()].filter((path) => language.files.test(path) && !isTest(path));
    const modules = indexOf(own);
    for (const path of own) {
      for (const found of new Set(language.imports(tree.sources.get(path)!, posix.dirname(path), modules, goModule)))
        if (found && found !== path) counts.set(found, (counts.get(found) ?? 0) + 1);
    }
  }
  return [...counts]
    .map(([path, importers]) => ({ path, importers }))
    .sort((a, b) => b.importers - a.importers || (a.path < b.path ? -1 : 1));
}

function indexOf(paths: readonly string[]): Modules {
  // Paths are sorted, so of `x.c` and `x.h` the header stays.
  const stems = new Map(paths.map((path) => [stemOf(path), path]));
  for (const [stem, path] of [...stems]) {
    const folder = posix.dirname(stem);
    if (/(?:^|\/)(?:index|__init__|mod)$/.test(stem) && !stems.has(folder)) stems.set(folder, path);
  }
  const endings = new Map<string, string | undefined>();
  for (const [stem, path] of stems) {
    for (const ending of stem.split('/').map((_, index, parts) => parts.slice(index).join('/')))
      endings.set(ending, endings.has(ending) ? undefined : path);
  }
  return { at: (stem) => stems.get(stem.replace(/\/$/, '')), endingIn: (stem) => endings.get(stem) };
}
