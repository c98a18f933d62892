import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '../../dags/input-error.js';
import { parseAcceptFile } from '../../procedures/audit/accept-file.js';
import type { Acceptance } from '../../procedures/history/events.js';
import { readText } from '../../tasks/text-file.js';
import { YamlFile } from '../../tasks/yaml-file.js';
import { historySettingsIn, readHistoryOptions, type Options } from '../options/history-options.js';
import { shortPath } from '../paths.js';

export const SETTINGS_FILE = '.pawl.yaml';
export const ACCEPT_FILE = '.pawl-accept.yaml';

export type GateOptions = Options & {
  accept: string;
  accepted: Acceptance[];
  /** The files that were there to read. */
  filesRead: string[];
};
/** Gives `null` if there is no such file. */
export type ReadFile = (path: string) => Promise<string | null>;

export const readIfThere: ReadFile = async (path) => (existsSync(path) ? readText(path) : null);

interface Reading {
  read?: ReadFile;
  /** Set if the repository may be a stranger's, whose settings must not let its code out of the sandbox. */
  onRefused?: (text: string) => void;
}

/** The options of `audit` and `guard`: their flags, over `--config` or else the settings in the repository. */
export async function readGateOptions(
  repository: string,
  flags: Record<string, unknown>,
  { read = readIfThere, onRefused }: Reading = {},
): Promise<GateOptions> {
  const filesRead: string[] = [];
  const textOf = async (flag: string, path: string, isNamed: boolean): Promise<string> => {
    const text = await read(path);
    if (text !== null) filesRead.push(path);
    if (text === null && isNamed && !existsSync(path))
      throw new InputError(`${shortPath(path)}: there is no such file. Correct the path, or leave ${flag} out.`);
    return text ?? '';
  };
  const isNamed = typeof flags.config === 'string';
  const path = isNamed ? resolve(flags.config as string) : join(repository, SETTINGS_FILE);
  const text = await textOf('--config', path, isNamed);
  const settings = /^\s*[^\s#]/m.test(text) ? historySettingsIn(path, new YamlFile(shortPath(path), text)) : {};
  for (const key of onRefused && !isNamed ? reachingOut(settings) : []) {
    delete settings[key];
    onRefused?.(
      `${shortPath(path)}: \`${key}\` reaches outside the sandbox, so it is left out. To use it, name the file with --config.`,
    );
  }

  const options = await readHistoryOptions(flags, settings);
  const accept = resolve(options.accept ?? join(repository, ACCEPT_FILE));
  // A file that this run will write need not be there yet, and what it holds already counts.
  const written = typeof flags.writeAccept === 'string' ? resolve(flags.writeAccept) : null;
  const mustExist = flags.accept !== undefined && accept !== written && flags.acceptCommit === undefined;
  const accepted: Acceptance[] = [];
  for (const file of new Set([accept, written ?? accept]))
    accepted.push(...parseAcceptFile(shortPath(file), await textOf('--accept', file, file === accept && mustExist)));
  return { ...options, accept, accepted, filesRead };
}

function reachingOut({
  sandbox,
  mount,
  env,
  out,
}: ReturnType<typeof historySettingsIn>): ('sandbox' | 'mount' | 'env' | 'out')[] {
  return [
    ...(sandbox === 'local' ? (['sandbox'] as const) : []),
    ...(mount ? (['mount'] as const) : []),
    ...(env?.some((typed) => !typed.includes('=')) ? (['env'] as const) : []),
    ...(out ? (['out'] as const) : []),
  ];
}
