import type { Deps } from '../../activities/trial/deps.js';
import { named } from '../../activities/trial/failures.js';
import { AGENTS } from '../../agents/registry.js';
import { InputError } from '../../dags/input-error.js';
import { SANDBOXES } from '../../sandbox/providers.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { hasRunFile, readRunFile, type OwnPart } from '../folders/run-file.js';
import { shortPath } from '../paths.js';
import type { TaskFormat } from '../../activities/format.js';
import { FORMATS } from '../formats.js';

/** The agents, sandboxes, readers and formats of a run. Only the library adds to the built-in ones. */
export interface Parts extends Pick<Deps, 'agents' | 'sandboxes' | 'readers'> {
  formats: readonly TaskFormat[];
}

export const BUILT_IN: Parts = { agents: AGENTS, sandboxes: SANDBOXES, formats: FORMATS };

export function formatOf({ format }: { format: string }, { formats } = BUILT_IN): TaskFormat {
  return named(formats, format, 'task format');
}

export function ownParts({ agents, sandboxes, readers = [] }: Parts): OwnPart[] {
  const as = (kind: OwnPart['kind'], parts: readonly { name: string }[]): OwnPart[] =>
    parts.map(({ name }) => ({ kind, name }));
  const [ownAgents, ownSandboxes] = [
    agents.filter((agent) => !AGENTS.includes(agent)),
    sandboxes.filter((sandbox) => !SANDBOXES.includes(sandbox)),
  ];
  return [...as('agent', ownAgents), ...as('sandbox', ownSandboxes), ...as('reader', readers)];
}

/** With other parts than it began with, a run would get scores that are neither one thing nor the other. */
export async function requireSameParts(run: RunFolder, parts: Parts, fix: string, only?: 'reader'): Promise<void> {
  const inWords = (own: OwnPart[] = []): string =>
    own
      .filter(({ kind }) => kind === (only ?? kind))
      .map(({ kind, name }) => `the ${kind} ${name}`)
      .join(', ') || `no ${only ?? 'part'} of its own`;
  const [had, has] = [inWords(hasRunFile(run) ? (await readRunFile(run)).ownParts : []), inWords(ownParts(parts))];
  if (had !== has) throw new InputError(`${shortPath(run.path)}: it was run with ${had}, and now has ${has}. ${fix}`);
}
