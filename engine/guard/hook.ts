import { readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { z } from 'zod';
import { USUALLY_BLOCKING } from '../../procedures/audit/findings.js';
import { incidentsOf, isOpen, type AnyIncident, type AuditResult } from '../../procedures/audit/result.js';
import { GIVE_UP_SECONDS, HOOK_AGENTS, type HookAgentName } from '../../procedures/guard/hook-agents.js';
import { editMessage, inBrief, lossMessage } from '../../procedures/guard/messages.js';
import {
  afterPrompt,
  afterStop,
  newSession,
  versionsUpTo,
  type Files,
  type Session,
} from '../../procedures/guard/session.js';
import { WorkTree, type Version } from '../../procedures/guard/work-tree.js';
import { sha256 } from '../../store/blobs.js';
import { isWithin } from '../../store/paths.js';
import { FolderStorage } from '../../store/storage.js';
import { ACCEPT_FILE, readGateOptions, readIfThere, type ReadFile } from '../audit/settings.js';
import { checkVersions, runFolderOf } from './check.js';

const hookInput = z.object({ session_id: z.string(), hook_event_name: z.string(), cwd: z.string().optional() });

/** The three CLIs read the same reply. `reason` goes to the agent, and `systemMessage` to the user. */
export interface HookReply {
  decision?: 'block';
  reason?: string;
  systemMessage?: string;
}

type Flags = Record<string, unknown> & { hook: HookAgentName; base?: string };

/** Answers one event of an agent's session. */
export async function answerHook(
  path: string | undefined,
  flags: Flags,
  input: string,
  signal: AbortSignal,
): Promise<HookReply> {
  const { session_id: id, hook_event_name: event, cwd = '.' } = parseInput(input);
  const { events } = HOOK_AGENTS[flags.hook];
  const isStop = [events.stop, 'SubagentStop'].includes(event);
  if (!isStop && event !== events.start && event !== events.prompt) return {};

  const workTree = await WorkTree.open(path ?? cwd);
  const storage = new FolderStorage(workTree.folder);
  const key = `sessions/${sha256(`${flags.hook} ${id}`).slice(0, 32)}.json`;
  const save = (session: Session): Promise<void> => storage.write(key, JSON.stringify(session));
  const known = JSON.parse((await storage.readIfThere(key))?.toString() ?? 'null') as Session | null;
  if (isStop) {
    const { session, reply } = await atStop(workTree, known, flags, signal);
    await save(session);
    return reply;
  }
  // A session starts again when it is resumed or compacted, and keeps its baseline then.
  if (known && event === events.start) return {};
  const now = await workTree.snapshot('The start of the session');
  const files: Files = {};
  const reading = readGateOptions(workTree.path, flags, {
    read: async (file) => (files[file] = await readIfThere(file)),
  });
  await Promise.allSettled([reading]);
  await save(
    known ? afterPrompt(known, now, files) : newSession(flags.base ? await workTree.commit(flags.base) : now, files),
  );
  await reading;
  return {};
}

async function atStop(
  workTree: WorkTree,
  known: Session | null,
  flags: Flags,
  stop: AbortSignal,
): Promise<{ session: Session; reply: HookReply }> {
  const before = known ?? newSession(await workTree.commit(flags.base ?? 'HEAD'), {});
  const trusted = { ...before.trusted };
  const files: Files = {};
  const read: ReadFile = async (file) => {
    files[file] = await readIfThere(file).catch(() => '');
    return file in trusted ? trusted[file]! : (trusted[file] = await textAt(before.versions[0]!, file, workTree));
  };
  const given = await readGateOptions(workTree.path, flags, { read });
  // A new test that fails is work in progress, and no loss.
  const options = { ...given, failOn: given.failOn ?? USUALLY_BLOCKING.filter((kind) => kind !== 'never-passed') };
  const versions = versionsUpTo(before, await workTree.snapshot('The work tree'));
  const signal = AbortSignal.any([stop, AbortSignal.timeout(GIVE_UP_SECONDS * 1000)]);
  const result = await checkVersions(
    { workTree, versions, options, scope: 'work-tree' },
    { signal, onProgress: () => undefined },
  ).catch((error: unknown) => {
    throw signal.aborted && !stop.aborted
      ? new Error(`the tests took more than ${GIVE_UP_SECONDS / 60} minutes`)
      : error;
  });

  const open = incidentsOf(result).filter(isOpen);
  const isNew = (own: AnyIncident): boolean =>
    own.kind === 'never-passed' || (own.kind === 'unbuilt' && own.tests?.length === 0);
  const blocking = open.filter((own) => options.failOn.includes(isNew(own) ? 'never-passed' : own.kind));
  const keys = blocking.map((own) => `${own.kind} ${own.kind === 'unbuilt' ? '' : own.test}`);
  const { session, isBlocked } = afterStop(
    { ...before, trusted },
    { versions, blocking: keys, isSound: open.every(isNew), files },
  );
  const edits = Object.keys(files)
    .filter((file) => (files[file] ?? '') !== (trusted[file] ?? ''))
    .map((file) => editMessage(relative(workTree.path, file), trusted[file] ?? null, files[file] ?? null));

  const accept = relative(workTree.path, options.accept) || ACCEPT_FILE;
  const others = open.filter((own) => !blocking.includes(own));
  const forUser = [
    ...(blocking.length > 0
      ? [
          isBlocked
            ? `Sent the agent back. Open: ${inBrief(blocking)}.`
            : `The agent did not repair this, and may stop. Still open: ${inBrief(blocking)}. If that is meant, add it to ${accept}.`,
        ]
      : []),
    ...(others.length > 0 ? [`Open, and not blocking: ${inBrief(others)}.`] : []),
    ...edits,
    ...(before.blocksInARow + before.versions.length === 1
      ? result.leftOut.map((sentence) => `Left out: ${sentence}`)
      : []),
    ...(known || flags.base ? [] : ['The start of this session was not seen, so its baseline is HEAD.']),
  ];
  const reply = forUser.length > 0 ? { systemMessage: `Pawl guard: ${forUser.join('\n')}` } : {};
  if (!isBlocked) return { session, reply };
  const reason = [
    'Pawl guard: this work has lost tested behaviour. Repair it before you stop.',
    await describeLosses(blocking, result, versions, workTree),
    ...edits,
    `Do not skip, delete or loosen a test. If the user asked for this change, tell them, since only they can accept it in ${accept}.`,
  ];
  return { session, reply: { decision: 'block', reason: reason.join('\n'), ...reply } };
}

async function describeLosses(
  losses: AnyIncident[],
  { tip }: AuditResult,
  versions: Version[],
  workTree: WorkTree,
): Promise<string> {
  const firstLoss = versions.findIndex(({ hash }, at) => at > 0 && losses.some(({ commit }) => commit === hash));
  const outputs = new Map<AnyIncident, string>();
  for (const loss of losses.filter(({ kind, log }) => kind === 'unbuilt' && log))
    outputs.set(loss, fromFirstError(await readFile(join(runFolderOf(workTree), loss.log!), 'utf8').catch(() => '')));
  return lossMessage(losses, await workTree.changedFiles(versions[firstLoss - 1]!.tree, tip), outputs);
}

function fromFirstError(log: string): string {
  const lines = log.trimEnd().split('\n');
  const first = lines.findIndex((line, at) => at > 0 && /error|\.\w+:\d+/i.test(line));
  return lines.slice(first < 0 ? -10 : first).join('\n');
}

/** A file outside the repository can only be read as it is now. */
async function textAt({ tree }: Version, file: string, workTree: WorkTree): Promise<string | null> {
  if (!isWithin(file, workTree.path)) return readIfThere(file);
  return workTree.repository.git(['cat-file', 'blob', `${tree}:${relative(workTree.path, file)}`]).then(
    (bytes) => new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n'),
    () => null,
  );
}

function parseInput(input: string): z.infer<typeof hookInput> {
  try {
    return hookInput.parse(JSON.parse(input));
  } catch {
    throw new Error('its standard input is not the JSON of a hook, with session_id and hook_event_name');
  }
}
