import { resolve } from 'node:path';
import { z } from 'zod';
import { HOOK_AGENTS, type HookAgentName } from '../../procedures/guard/hook-agents.js';
import { afterFault, afterPrompt, newSession, type Files, type Session } from '../../procedures/guard/session.js';
import { WorkTree } from '../../procedures/guard/work-tree.js';
import { sha256 } from '../../store/blobs.js';
import { FolderStorage } from '../../store/storage.js';
import { readGateOptions, readIfThere } from '../audit/settings.js';
import type { HookReply } from './stop.js';

const hookInput = z.object({ session_id: z.string(), hook_event_name: z.string(), cwd: z.string().optional() });

type Flags = Record<string, unknown> & { hook: HookAgentName; base?: string; accept?: string; config?: string };

/** Answers one event of an agent's session. */
export async function answerHook(
  path: string | undefined,
  typed: Flags,
  input: string,
  signal: AbortSignal,
): Promise<HookReply> {
  const { session_id: id, hook_event_name: event, cwd = '.' } = parseInput(input);
  const { events } = HOOK_AGENTS[typed.hook];
  const isStop = [events.stop, 'SubagentStop'].includes(event);
  if (!isStop && event !== events.start && event !== events.prompt) return {};

  const workTree = await WorkTree.open(path ?? cwd);
  // A hook runs in whichever folder the agent is in.
  const inRepository = (file: string | undefined): string | undefined => file && resolve(workTree.path, file);
  const flags = { ...typed, accept: inRepository(typed.accept), config: inRepository(typed.config) };
  const storage = new FolderStorage(workTree.folder);
  const key = `sessions/${sha256(`${flags.hook} ${id}`).slice(0, 32)}.json`;
  const save = (session: Session): Promise<void> => storage.write(key, JSON.stringify(session));
  const known = JSON.parse((await storage.readIfThere(key))?.toString() ?? 'null') as Session | null;
  // A session starts again when it is resumed or compacted, and keeps its baseline then.
  if (known && event === events.start) return {};

  if (isStop) {
    const before = known ?? newSession(await workTree.commit(flags.base ?? 'HEAD'), {});
    try {
      const { answerStop } = await import('./stop.js');
      const { session, reply } = await answerStop({ workTree, flags, before, isKnown: known !== null, signal });
      await save(session);
      return reply;
    } catch (error) {
      await save(afterFault(before, (await settingsFiles(workTree, flags)).files));
      throw error;
    }
  }
  const { files, fault } = await settingsFiles(workTree, flags);
  // With --base, the baseline stays where the user has put it.
  const now = await (flags.base ? workTree.commit(flags.base) : workTree.snapshot('The start of the work'));
  const started = known ?? newSession(now, files);
  const session = event === events.prompt ? afterPrompt(started, now, files) : started;
  await save(flags.base ? { ...session, versions: started.versions, sound: started.sound } : session);
  if (fault) throw fault;
  return {};
}

/** The settings and accept files as they are now, as far as they can be read. */
async function settingsFiles({ path }: WorkTree, flags: Flags): Promise<{ files: Files; fault: Error | null }> {
  const files: Files = {};
  const read = async (file: string): Promise<string | null> => (files[file] = await readIfThere(file));
  return readGateOptions(path, flags, { read }).then(
    () => ({ files, fault: null }),
    (fault: Error) => ({ files, fault }),
  );
}

function parseInput(input: string): z.infer<typeof hookInput> {
  try {
    return hookInput.parse(JSON.parse(input));
  } catch {
    throw new Error('its standard input is not the JSON of a hook, with session_id and hook_event_name');
  }
}
