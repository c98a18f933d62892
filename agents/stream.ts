import type { z } from 'zod';
import type { AgentAct, StreamReader } from './agent.js';

const MAX_LINE_BYTES = 32 * 2 ** 20;
const NEWLINE = 0x0a;

/** Makes a function that takes an agent's standard output, in chunks, and gives the acts in its whole JSON lines. */
export function actsOf(read: StreamReader): (chunk: Buffer) => AgentAct[] {
  let pieces: Buffer[] = [];
  let size = 0;
  const keep = (piece: Buffer): void => {
    if ((size += piece.length) <= MAX_LINE_BYTES) pieces.push(piece);
  };
  return (chunk) => {
    const acts: AgentAct[] = [];
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE)) {
      keep(chunk.subarray(0, end));
      if (size <= MAX_LINE_BYTES) acts.push(...readLine(Buffer.concat(pieces).toString(), read));
      [pieces, size, chunk] = [[], 0, chunk.subarray(end + 1)];
    }
    keep(chunk);
    return acts;
  };
}

function readLine(line: string, read: StreamReader): AgentAct[] {
  try {
    // An adapter in plain JavaScript may well return nothing for a line that it skips.
    return line.startsWith('{') ? [...read(JSON.parse(line))] : [];
  } catch {
    return []; // What an agent prints can never fail its trial.
  }
}

/** A reader that skips every line which does not fit `schema`. */
export function readerOf<Line>(schema: z.ZodType<Line>, read: (line: Line) => AgentAct[]): StreamReader {
  return (json) => {
    const line = schema.safeParse(json);
    return line.success ? read(line.data) : [];
  };
}

/** Passes on only the first session that a stream names. */
export function firstSessionOnly(read: StreamReader): StreamReader {
  let sessions = 0;
  return (line) => read(line).filter(({ type }) => type !== 'session' || sessions++ === 0);
}
