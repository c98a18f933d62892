import { posix } from 'node:path';
import { parse } from 'smol-toml';
import { asBullet, withinLimit, type Guidance } from '../guidance.js';
import { manifestOf, stringsIn, tableAt } from '../../../tasks/history/projects/files.js';
import { commandBullets } from './commands.js';
import { conventionBullets, tally } from './conventions.js';
import type { Imported } from './imports.js';
import { isTest, type WorkTree } from './work-tree.js';

const MOST_LISTED = 6;
const USUAL_ENTRY =
  /^(?:(?:src|lib)\/)?(?:main|index|cli|app|server|lib|manage)\.\w+$|(?:^|\/)__main__\.py$|^cmd\/[^/]+\/main\.go$|^(?:src\/)?bin\/[^/]+$/;
const JAVA_MAIN = /^[ \t]*public static void main\(/m;

/** Guidance from the files alone. Nothing is run, so no command in it has been tried. */
export async function staticGuidance(tree: WorkTree, imported: readonly Imported[]): Promise<Guidance> {
  const sections = {
    Layout: [layoutOf(tree)],
    'Most imported': imported
      .slice(0, MOST_LISTED)
      .map(({ path, importers }) => `\`${path}\`, by ${importers} file${importers === 1 ? '' : 's'}.`),
    'Entry points': (await entryPoints(tree)).slice(0, MOST_LISTED).map((path) => `\`${path}\``),
    Commands: await commandBullets(tree),
    Conventions: conventionBullets(tree),
  };
  const all = Object.entries(sections).map(([title, bullets]) => ({ title, bullets: bullets.map(asBullet) }));
  return withinLimit(all).guidance;
}

function layoutOf({ sources }: WorkTree): string {
  const folderOf = (path: string): string => /^(?:(?:src|lib|packages)\/)?[^/]+\//.exec(path)?.[0] ?? './';
  const folders = tally([...sources.keys()].map(folderOf)).slice(0, 2 * MOST_LISTED);
  return `Source files by folder: ${folders.map(([folder, count]) => `\`${folder}\` (${count})`).join(', ')}.`;
}

/** Those that a manifest declares come first. One that is a build's output is not among the files, and is left out. */
async function entryPoints(tree: WorkTree): Promise<string[]> {
  const { main, bin } = await manifestOf(tree, 'package.json', JSON.parse);
  const pyproject = await manifestOf(tree, 'pyproject.toml', parse);
  const scripts = { ...tableAt(pyproject, 'project', 'scripts'), ...tableAt(pyproject, 'tool', 'poetry', 'scripts') };
  const modules = stringsIn(Object.values(scripts)).map((script) => script.split(':')[0]!.replaceAll('.', '/'));
  const declared = [
    ...stringsIn([bin, ...Object.values(tableAt(bin)), main]).map((path) => posix.normalize(path)),
    ...modules.flatMap((stem) => [`${stem}.py`, `${stem}/__init__.py`]).flatMap((path) => [path, `src/${path}`]),
  ];
  const usual = [...tree.sources]
    .filter(([path, text]) => !isTest(path) && (USUAL_ENTRY.test(path) || JAVA_MAIN.test(text)))
    .map(([path]) => path);
  return [...new Set([...declared.filter((path) => tree.paths.includes(path)), ...usual])];
}
