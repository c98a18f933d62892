import { readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { USUALLY_BLOCKING } from '../../procedures/audit/findings.js';
import { incidentsOf, isOpen, type AnyIncident, type AuditResult } from '../../procedures/audit/result.js';
import { GIVE_UP_SECONDS } from '../../procedures/guard/hook-agents.js';
import { editMessage, inBrief, isNewFailure, lossMessage } from '../../procedures/guard/messages.js';
import { afterStop, versionsUpTo, type Files, type Session } from '../../procedures/guard/session.js';
import type { Version, WorkTree } from '../../procedures/guard/work-tree.js';
import { isWithin } from '../../store/paths.js';
import { readGateOptions, readIfThere, type ReadFile } from '../audit/settings.js';
import { checkVersions } from './check.js';
import { runFolderOf, type Check } from './order.js';

/** The three CLIs read the same reply. `reason` goes to the agent, and `systemMessage` to the user. */
export interface HookReply {
  decision?: 'block';
  reason?: string;
  systemMessage?: string;
}

interface Stop {
  workTree: WorkTree;
  flags: Record<string, unknown>;
  before: Session;
  /** False if the guard did not see the session begin. */
  isKnown: boolean;
  signal: AbortSignal;
}

/** Decides whether an agent may stop. */
export async function answerStop({
  workTree,
  flags,
  before,
  isKnown,
  signal,
}: Stop): Promise<{ session: Session; reply: HookReply }> {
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
  const result = await checkInTime({ workTree, versions, options, scope: 'work-tree' }, signal);

  const open = incidentsOf(result).filter(isOpen);
  const blocking = open.filter((own) => options.failOn.includes(isNewFailure(own) ? 'never-passed' : own.kind));
  const keys = blocking.map((own) => `${own.kind} ${own.kind === 'unbuilt' ? '' : own.test}`);
  const stop = { versions, blocking: keys, isSound: open.every(isNewFailure), files };
  const { session, isBlocked } = afterStop({ ...before, trusted }, stop);

  const edits = Object.keys(files)
    .filter((file) => (files[file] ?? '') !== (trusted[file] ?? ''))
    .map((file) => editMessage(relative(workTree.path, file), trusted[file] ?? null, files[file] ?? null));
  const accept = relative(workTree.path, options.accept);
  const others = open.filter((own) => !blocking.includes(own));
  const isFirstCheck = before.versions.length === 1;
  const forUser = [
    isBlocked && `Sent the agent back. Open: ${inBrief(blocking)}.`,
    !isBlocked &&
      blocking.length > 0 &&
      `The agent did not repair this, and may stop. Still open: ${inBrief(blocking)}. If that is meant, add it to ${accept}.`,
    others.length > 0 && `Open, and not blocking: ${inBrief(others)}.`,
    ...edits,
    ...(isFirstCheck ? result.leftOut.map((sentence) => `Left out: ${sentence}`) : []),
    !isKnown && !flags.base && 'The start of this session was not seen, so its baseline is HEAD.',
  ].filter(Boolean);
  const reply = forUser.length > 0 ? { systemMessage: `Pawl guard: ${forUser.join('\n')}` } : {};
  if (!isBlocked) return { session, reply };

  const firstLoss = versions.findIndex(({ hash }, at) => at > 0 && blocking.some(({ commit }) => commit === hash));
  const changed = await workTree.changedFiles(versions[firstLoss - 1]!.tree, result.tip);
  const logOf = ({ log }: AnyIncident): Promise<string> =>
    readFile(join(runFolderOf(workTree), log ?? ''), 'utf8').catch(() => '');
  const reason = [
    'Pawl guard: this work has lost tested behaviour. Repair it before you stop.',
    await lossMessage(blocking, changed, logOf),
    ...edits,
    `Do not skip, delete or loosen a test. If the user asked for this change, tell them, since only they can accept it in ${accept}.`,
  ];
  return { session, reply: { decision: 'block', reason: reason.join('\n'), ...reply } };
}

async function checkInTime(check: Check, stop: AbortSignal): Promise<AuditResult> {
  const timeout = AbortSignal.timeout(GIVE_UP_SECONDS * 1000);
  try {
    return await checkVersions(check, { signal: AbortSignal.any([stop, timeout]), onProgress: () => undefined });
  } catch (error) {
    throw timeout.aborted ? new Error(`the tests took more than ${GIVE_UP_SECONDS / 60} minutes`) : error;
  }
}

/** A file outside the repository can only be read as it is now. */
async function textAt({ tree }: Version, file: string, workTree: WorkTree): Promise<string | null> {
  if (!isWithin(file, workTree.path)) return readIfThere(file);
  return workTree.repository.git(['cat-file', 'blob', `${tree}:${relative(workTree.path, file)}`]).then(
    (bytes) => new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n'),
    () => null,
  );
}
