import type { Version } from './work-tree.js';

/** How often one finding may send the agent back. */
const MAX_BLOCKS = 3;
/** Claude Code ends a turn by itself after eight, and then nobody would be told what is open. */
const MAX_BLOCKS_IN_A_ROW = 7;
const MAX_VERSIONS = 10;

/** Settings and accept files by path; `null` for one that does not exist. */
export type Files = Record<string, string | null>;

/** What a hook remembers of one session of an agent. */
export interface Session {
  /** The baseline, then the last stop that had lost nothing, and then the stops since. */
  versions: Version[];
  /** How many of those had lost nothing. */
  sound: number;
  /** As the user left them. */
  trusted: Files;
  /** How often each open finding has sent the agent back. */
  blocks: Record<string, number>;
  blocksInARow: number;
  /** How things stood when the agent last stopped; `null` while it works. There is no tree if that stop was not checked. */
  idle: { tree: string | null; files: Files } | null;
}

export function newSession(baseline: Version, trusted: Files): Session {
  return {
    versions: [baseline],
    sound: 1,
    trusted,
    blocks: {},
    blocksInARow: 0,
    idle: { tree: baseline.tree, files: trusted },
  };
}

/** What changes between a stop and the next prompt is the user's doing, and is not held against the agent. */
export function afterPrompt(session: Session, now: Version, files: Files): Session {
  const { idle } = session;
  if (!idle) return session;
  const edited = Object.entries(files).filter(([path, text]) => text !== idle.files[path]);
  const startsAgain = idle.tree !== null && now.tree !== idle.tree;
  const trusted = { ...session.trusted, ...Object.fromEntries(edited) };
  return { ...session, ...(startsAgain && { versions: [now], sound: 1 }), trusted, idle: null };
}

/** The stop is allowed, and its work will be checked at the next one. */
export function afterFault(session: Session, files: Files): Session {
  return { ...session, blocksInARow: 0, idle: { tree: null, files } };
}

/** The history to audit at a stop. Going back to the last sound state takes back the tests that came since. */
export function versionsUpTo({ versions, sound }: Session, now: Version): Version[] {
  if (now.tree === versions[sound - 1]!.tree) return versions.slice(0, sound);
  return now.tree === versions.at(-1)!.tree ? versions : [...versions, now];
}

interface Stop {
  versions: Version[];
  /** A key for each finding that would send the agent back. */
  blocking: readonly string[];
  /** Whether nothing is lost, even of a kind that does not block. */
  isSound: boolean;
  files: Files;
}

export function afterStop(
  session: Session,
  { versions, blocking, isSound, files }: Stop,
): { session: Session; isBlocked: boolean } {
  const countOf = (key: string): number => session.blocks[key] ?? 0;
  const isBlocked = session.blocksInARow < MAX_BLOCKS_IN_A_ROW && blocking.some((key) => countOf(key) < MAX_BLOCKS);
  const kept = isSound
    ? versions.filter((_, at) => at === 0 || at === versions.length - 1)
    : versions.filter((_, at) => at < session.sound || at >= versions.length - MAX_VERSIONS + session.sound);
  return {
    isBlocked,
    session: {
      versions: kept,
      sound: isSound ? kept.length : Math.min(session.sound, kept.length - 1),
      trusted: session.trusted,
      blocks: Object.fromEntries(blocking.map((key) => [key, isBlocked ? countOf(key) + 1 : MAX_BLOCKS])),
      blocksInARow: isBlocked ? session.blocksInARow + 1 : 0,
      idle: isBlocked ? null : { tree: versions.at(-1)!.tree, files },
    },
  };
}
