import type { Format, Tokens } from './formats/format.js';
import { object, string, type Json } from './json.js';
import type { Piece } from './pieces.js';

/** Follows one answer, and keeps what it has said of itself so far. */
export class Meter {
  id = '';
  model = '';
  /** The model has finished, though usage may follow. */
  finished = false;
  /** A client may take what has been read for the whole answer. */
  ended = false;
  private readonly usage: Json = {};

  constructor(private readonly format: Format) {}

  read({ events, last }: Piece): void {
    for (const event of events) {
      const reading = this.format.read(event);
      this.id ||= string(reading.id);
      this.model ||= string(reading.model);
      this.finished ||= Boolean(reading.finished);
      this.ended ||= Boolean(reading.last);
      // Figures are totals so far, and a later event may leave out, null or zero one that has not changed.
      for (const [name, value] of Object.entries(object(reading.usage))) {
        if (value || !this.usage[name]) this.usage[name] = value;
      }
    }
    this.finished ||= last;
    this.ended ||= last;
  }

  /** No call is free of tokens, so figures that are all zero, or in unknown terms, are no report. */
  get hasUsage(): boolean {
    const { inputTokens, outputTokens } = this.tokens;
    return inputTokens + outputTokens > 0;
  }

  /** No part is larger than its whole, whatever the upstream says. */
  get tokens(): Required<Tokens> {
    const tokens = this.format.tokens(this.usage);
    const cachedTokens = Math.min(tokens.cachedTokens, tokens.inputTokens);
    const cacheWriteTokens = Math.min(tokens.cacheWriteTokens, tokens.inputTokens - cachedTokens);
    const hourCacheWriteTokens = Math.min(tokens.hourCacheWriteTokens ?? 0, cacheWriteTokens);
    return { ...tokens, cachedTokens, cacheWriteTokens, hourCacheWriteTokens };
  }
}
