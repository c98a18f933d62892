import { sumBy } from '../../dags/collections.js';
import { excerptOfFile, excerptOfText, type Act, type Excerpt, type TrialContext } from './context.js';

/** What `excerptOfFile` puts for a file's middle. No line of a stream is like it. */
const CUT = '\n[…]\n';
/** In characters: what an entry costs beside its texts, and the least that is worth showing of one. */
const ENTRY = { overhead: 100, least: 400 };
const MOST_IN_A_NAME = 100;

export interface TranscriptEntry {
  kind: 'prompt' | 'feedback' | 'message' | 'call' | 'compaction' | 'gap' | 'output' | 'returned';
  /** For a call: its input, and then its result if that has come. */
  texts: Excerpt[];
  tool?: string;
  failed?: boolean;
  /** Which of the round's tool calls it is, from 1; absent if the stream was not read that far. */
  call?: number;
}

export function roundPath({ address }: TrialContext, round: number, name: string): string {
  return `${address}/rounds/${round}/${name}`;
}

/** What the agent said and did in a round; `null` if it has no stream. Of a longer stream, only the ends are read. */
export async function streamEntries(
  context: TrialContext,
  round: number,
  bytes: number,
): Promise<TranscriptEntry[] | null> {
  const stream = await excerptOfFile(context.run, roundPath(context, round, 'stream.jsonl'), bytes);
  if (!stream) return null;
  const actsIn = (text: string): Act[] | null => context.tools.actsOf(context.record, Buffer.from(`${text}\n`));
  const [head = '', tail = ''] = stream.leftOut > 0 ? stream.text.split(CUT) : [stream.text];
  const acts = actsIn(head);
  if (!acts) return null;
  const entries = entriesOf(acts);
  let calls = 0;
  for (const entry of entries) if (entry.kind === 'call') entry.call = ++calls;
  return stream.leftOut > 0 ? [...entries, gapIn(stream.path), ...entriesOf(actsIn(tail) ?? [])] : entries;
}

function gapIn(path: string | null): TranscriptEntry {
  return { kind: 'gap', texts: [{ text: '', leftOut: 0, path }] };
}

function entriesOf(acts: Act[]): TranscriptEntry[] {
  const whole = (text: string): Excerpt => ({ text, leftOut: 0, path: null });
  const entries: TranscriptEntry[] = [];
  const unanswered = new Map<string, TranscriptEntry>();
  for (const act of acts) {
    if (act.type === 'message' && act.text.trim() !== '') entries.push({ kind: 'message', texts: [whole(act.text)] });
    else if (act.type === 'compaction') entries.push({ kind: 'compaction', texts: [] });
    else if (act.type === 'tool-call') {
      entries.push({ kind: 'call', tool: act.name.slice(0, MOST_IN_A_NAME), texts: [whole(inputText(act.input))] });
      unanswered.set(act.id, entries.at(-1)!);
    } else if (act.type === 'tool-result') {
      const call = unanswered.get(act.id) ?? { kind: 'call', texts: [whole('')] };
      if (!unanswered.delete(act.id)) entries.push(call);
      call.texts.push(whole(act.output));
      call.failed = act.failed;
    }
  }
  return entries;
}

/** Commands and code are easier to read without JSON's escapes. */
function inputText(input: Record<string, unknown>): string {
  return Object.entries(input)
    .map(([name, value]) => {
      const text = typeof value === 'string' ? value : JSON.stringify(value);
      return `${name}:${text.includes('\n') ? '\n' : ' '}${text}`;
    })
    .join('\n');
}

/** The greatest length to which these can be cut, and together fit the room. Short ones stay whole. */
export function fairLimit(lengths: readonly number[], room: number): number {
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(room / (lengths.length - index));
    if (length > share) return Math.max(0, share);
    room -= length;
  }
  return Infinity;
}

/** Cuts the longest texts first. If that is not enough, it leaves out the entries in the middle. */
export function fitted(entries: TranscriptEntry[], room: number, path: string): TranscriptEntry[] {
  const size = sumBy(entries, ({ texts }) => ENTRY.overhead + sumBy(texts, ({ text }) => text.length));
  if (size <= room) return entries;
  const half = Math.floor(room / ENTRY.least / 2);
  const kept =
    entries.length > 2 * half + 1
      ? [...entries.slice(0, half), gapIn(path), ...entries.slice(entries.length - half)]
      : entries;
  const lengths = kept.flatMap(({ texts }) => texts.map(({ text }) => text.length));
  const limit = fairLimit(lengths, room - kept.length * ENTRY.overhead);
  return kept.map((entry) => ({
    ...entry,
    texts: entry.texts.map((excerpt) => excerptOfText(excerpt.text, limit, excerpt.path)),
  }));
}
