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
