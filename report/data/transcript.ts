import pLimit from 'p-limit';
import type { JobVerdict } from '../../dags/steps.js';
import { excerptOfFile, excerptOfText, sizeOfShownFile, type Excerpt, type TrialContext } from './context.js';
import { fairLimit, fitted, roundPath, streamEntries, type TranscriptEntry } from './transcript-entries.js';

/** A browser lays out a longer text slowly. */
const MOST_IN_ONE_TEXT = 200_000;
/** A stream says much that is not shown, so more of it is read than is kept. */
const BYTES_READ_PER_CHARACTER = 8;
const ROUNDS_AT_ONCE = 16;

export interface TranscriptRound {
  number: number;
  isGoing: boolean;
  isUndone: boolean;
  /** Under `dynamic`. */
  worker: { unit: string; verdict: JobVerdict | null } | null;
  entries: TranscriptEntry[];
}

export interface TranscriptData {
  rounds: TranscriptRound[];
}

export async function transcriptData(context: TrialContext): Promise<TranscriptData> {
  // A live record moves on while files are read, so what it says is taken first.
  const outlines = Array.from({ length: context.record.standing.rounds }, (_, index) => outline(context, index + 1));
  const limit = fairLimit(
    outlines.flatMap(({ sizes }) => Object.values(sizes)),
    context.room,
  );
  const rounds = await pLimit(ROUNDS_AT_ONCE).map(outlines, async ({ sizes, ...round }) => ({
    ...round,
    entries: await entriesOf(context, round.number, sizes, Math.min(limit, context.room)),
  }));
  return { rounds };
}

type Sizes = Record<'prompt' | 'stream' | 'output' | 'feedback' | 'returned', number>;

function outline(context: TrialContext, number: number): Omit<TranscriptRound, 'entries'> & { sizes: Sizes } {
  const { standing, jobs, undone, feedback } = context.record;
  const job = jobs.byRound.get(number);
  const sizeOf = (name: string): number => sizeOfShownFile(context.run, roundPath(context, number, name)) ?? 0;
  return {
    number,
    isGoing: standing.stop === null && (job ? !job.ended : standing.round !== null && number === standing.rounds),
    isUndone: undone.has(number),
    worker: job ? { unit: job.started.unit, verdict: job.closed?.verdict ?? null } : null,
    sizes: {
      prompt: Math.min(MOST_IN_ONE_TEXT, sizeOf('prompt.md')),
      stream: sizeOf('stream.jsonl'),
      output: Math.min(MOST_IN_ONE_TEXT, sizeOf('agent.log')),
      feedback: feedback.get(number)?.length ?? 0,
      returned: job?.closed?.returned?.reason.length ?? 0,
    },
  };
}

async function entriesOf(
  context: TrialContext,
  round: number,
  sizes: Sizes,
  limit: number,
): Promise<TranscriptEntry[]> {
  const { run, record } = context;
  const textLimit = Math.min(limit, MOST_IN_ONE_TEXT);
  const entry = (kind: TranscriptEntry['kind'], excerpt: Excerpt | null): TranscriptEntry[] =>
    excerpt ? [{ kind, texts: [excerpt] }] : [];
  const said = (kind: 'feedback' | 'returned', text: string | undefined): TranscriptEntry[] =>
    entry(kind, text ? excerptOfText(text, textLimit) : null);
  const file = async (kind: 'prompt' | 'output', name: string): Promise<TranscriptEntry[]> =>
    entry(kind, sizes[kind] > 0 ? await excerptOfFile(run, roundPath(context, round, name), textLimit) : null);
  const [prompt, output, acts] = await Promise.all([
    file('prompt', 'prompt.md'),
    file('output', 'agent.log'),
    sizes.stream > 0 ? streamEntries(context, round, limit * BYTES_READ_PER_CHARACTER) : null,
  ]);
  return [
    ...said('feedback', record.feedback.get(round)),
    ...prompt,
    ...fitted(acts ?? [], limit, roundPath(context, round, 'stream.jsonl')),
    ...output,
    ...said('returned', record.jobs.byRound.get(round)?.closed?.returned?.reason),
  ];
}
