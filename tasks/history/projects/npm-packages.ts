import { load } from 'js-yaml';
import { globTest } from '../../../store/globs.js';
import type { ProjectFiles } from '../recipe.js';
import { below, foldersWith, manifestOf, stringsIn, tableAt } from './files.js';
import type { Scripts } from './npm-script.js';

export interface Package {
  folder: string;
  name: string;
  files: ProjectFiles;
  manifest: Record<string, unknown>;
  scripts: Scripts;
  dependencies: string[];
}

const DEPENDENCY_KINDS = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'];

export async function readPackage(project: ProjectFiles, folder: string): Promise<Package> {
  const files = below(project, folder);
  const manifest = await manifestOf(files, 'package.json', JSON.parse);
  const scripts = Object.entries(tableAt(manifest, 'scripts')).filter(
    (entry): entry is [string, string] => typeof entry[1] === 'string' && !entry[1].includes('no test specified'),
  );
  return {
    folder,
    name: typeof manifest.name === 'string' && manifest.name ? manifest.name : folder,
    files,
    manifest,
    scripts: new Map(scripts),
    dependencies: DEPENDENCY_KINDS.flatMap((kind) => Object.keys(tableAt(manifest, kind))),
  };
}

/** The root's workspaces, each after those that it depends on. */
export async function workspacesOf({ files, manifest }: Package): Promise<Package[]> {
  const pnpm = await manifestOf(files, 'pnpm-workspace.yaml', load);
  const globs = [manifest.workspaces, tableAt(manifest, 'workspaces').packages, pnpm.packages].flatMap(stringsIn);
  const isMember = globTest(globs.map((glob) => glob.replace(/^(!?)(?:\.\/)?(.*?)\/?$/, '$1/$2/package.json')));
  const folders = foldersWith(files, /^package\.json$/).filter(
    (folder) => folder !== '' && isMember(`${folder}/package.json`, false),
  );
  const members = await Promise.all(folders.map((folder) => readPackage(files, folder)));

  const waiting = new Set(members);
  const withDependencies = (member: Package): Package[] =>
    waiting.delete(member)
      ? [...members.filter(({ name }) => member.dependencies.includes(name)).flatMap(withDependencies), member]
      : [];
  return members.flatMap(withDependencies);
}
