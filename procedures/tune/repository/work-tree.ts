import { realpathSync, statSync } from 'node:fs';
import { execa } from 'execa';
import { InputError } from '../../../dags/input-error.js';
import { fileInside, readInside } from '../../../store/confined.js';
import { globTest } from '../../../store/globs.js';
import { TEST_FILES } from '../../../tasks/history/projects/index.js';
import type { ProjectFiles } from '../../../tasks/history/recipe.js';
import { gitEnvironment } from '../../../tasks/history/repository.js';
import { holdsSecret, isSecretPath } from './secrets.js';

/** A larger file was hardly written by hand. */
const MAX_FILE_BYTES = 512 * 1024;
const MAX_SOURCE_CHARACTERS = 200_000_000;
const SOURCE = /\.(?:[cm]?[jt]sx?|vue|svelte|py|go|rs|java|kt|scala|rb|php|cs|swift|[ch](?:pp)?|cc|sh|exs?|lua|dart)$/;
const NOT_ITS_OWN = /(?:^|\/)(?:node_modules|vendor|third_party|\.?venv|testdata|(?:__)?fixtures(?:__)?)\/|\.min\.js$/;
/** A repository's config can name programs for git to run: a file monitor, or a transport that fetches what is missing. */
const INERT = ['-c', 'core.fsmonitor=false', '-c', 'protocol.allow=never'];

const inTestPlace = globTest([...TEST_FILES, 'spec/']);
export const isTest = (path: string): boolean => inTestPlace(path, false);

/** The files that guidance may draw on: no ignored one, no link, and no obvious secret. */
export interface WorkTree extends ProjectFiles {
  root: string;
  /** The text of each source file. */
  sources: ReadonlyMap<string, string>;
}

export async function readWorkTree(path: string): Promise<WorkTree> {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory())
    throw new InputError(`${path}: there is no such folder. Name a git repository.`);
  const root = realpathSync(path);
  // A file that was committed may be ignored all the same.
  const ignored = new Set(await listFiles(path, '--ignored'));
  const paths = [...new Set(await listFiles(path, '--others'))]
    .filter((file) => !ignored.has(file) && !NOT_ITS_OWN.test(file) && !isSecretPath(file))
    .filter((file) => !/\p{Cc}/u.test(file) && fileInside(root, file))
    .sort();

  const textOf = (file: string): string => {
    const bytes = readInside(root, file, MAX_FILE_BYTES + 1);
    return bytes && bytes.length <= MAX_FILE_BYTES && !bytes.includes(0) ? bytes.toString() : '';
  };
  const sources = new Map<string, string>();
  let room = MAX_SOURCE_CHARACTERS;
  for (const file of paths.filter((file) => SOURCE.test(file))) {
    const text = room > 0 ? textOf(file) : '';
    room -= text.length;
    sources.set(file, holdsSecret(text) ? '' : text);
  }
  if (sources.size === 0)
    throw new InputError(`${path}: it has no source file that git does not ignore. Name a repository with code in it.`);
  const allowed = new Set(paths);
  return { root, paths, sources, read: (file) => Promise.resolve(allowed.has(file) ? textOf(file) : '') };
}

async function listFiles(path: string, which: string): Promise<string[]> {
  const env = { ...gitEnvironment(), GIT_NO_LAZY_FETCH: '1' };
  const args = ['-C', path, ...INERT, 'ls-files', '-z', '--cached', which, '--exclude-standard'];
  const ran = await execa('git', args, { env, extendEnv: false, reject: false });
  if (!ran.failed) return ran.stdout.split('\0').filter(Boolean);
  const said = ran.stderr?.split('\n', 1)[0]?.replace(/^fatal: /, '') || ran.shortMessage;
  throw new InputError(
    `${path}: git cannot list its files (${said}). Name a clone's folder, or run \`git init\` there.`,
  );
}
