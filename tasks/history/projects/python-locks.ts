import { parse } from 'smol-toml';
import type { ProjectFiles } from '../recipe.js';
import { manifestOf, stringsIn, tableAt } from './files.js';

type Table = Record<string, unknown>;

/** A lock file in pip's terms, so that neither uv nor Poetry is needed, and pip's own settings hold. */
export interface Lock {
  /** The lines of a constraints file. */
  constraints: string[];
  /** The folders of the packages that are in the repository, beside the project itself. */
  folders: string[];
}

/** `null` if the project has no lock file. */
export async function readLock(files: ProjectFiles): Promise<Lock | null> {
  const path = ['uv.lock', 'poetry.lock'].find((name) => files.paths.includes(name));
  if (!path) return null;
  const listed = (await manifestOf(files, path, parse)).package;
  const packages = (Array.isArray(listed) ? listed : []).map((item) => tableAt(item));
  const hasTwin = (item: Table): boolean => packages.some((other) => other !== item && other.name === item.name);
  return {
    constraints: packages.flatMap((item) => (folderOf(item) === null ? (constraintOf(item, hasTwin(item)) ?? []) : [])),
    folders: packages.flatMap((item) => folderOf(item) ?? []).filter((folder) => folder !== '.'),
  };
}

function folderOf(item: Table): string | null {
  const { editable, directory, virtual, type, url } = tableAt(item, 'source');
  return stringsIn([editable, directory, virtual, type === 'directory' && url])[0] ?? null;
}

/** A package that is locked at several versions needs the marker that chooses between them. */
function constraintOf(item: Table, needsMarker: boolean): string | null {
  const { name, version, markers } = item;
  if (typeof name !== 'string' || typeof version !== 'string') return null;
  const { git, type, url, resolved_reference: commit } = tableAt(item, 'source');
  if (typeof git === 'string') return fromUvGit(name, git);
  if (type === 'git') return `${name} @ git+${String(url)}@${String(commit)}`;
  if (!needsMarker) return `${name}==${version}`;
  const choices = stringsIn([item['resolution-markers'], markers, Object.values(tableAt(markers))].flat());
  return choices.length > 0 ? `${name}==${version}; ${choices.map((choice) => `(${choice})`).join(' or ')}` : null;
}

/** uv writes `URL?branch=main&subdirectory=a#COMMIT`. */
function fromUvGit(name: string, source: string): string {
  const [, url, query, commit] = /^([^?#]*)\??([^#]*)#?(.*)$/s.exec(source) ?? [];
  const folder = new URLSearchParams(query).get('subdirectory');
  return `${name} @ git+${url}@${commit}${folder ? `#subdirectory=${folder}` : ''}`;
}
