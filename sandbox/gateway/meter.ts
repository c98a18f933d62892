import type { Format, Part, Tokens } from './formats/format.js';
import { object, string, type Json } from './json.js';
import type { Piece } from './pieces.js';
import { reportedCost } from './reported-cost.js';

export interface MeteredPart extends Omit<Part, 'usage'> {
  tokens: Tokens;
}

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
      // A provider can hand the call to another model after the answer has begun.
      this.model = string(reading.model) || this.model;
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

  get tokens(): Required<Tokens> {
    return totalTokens(this.parts.map(({ tokens }) => tokens));
  }

  /** The call as one part, unless the provider lists several. */
  get parts(): MeteredPart[] {
    const listed = this.format.parts?.(this.usage) ?? [];
    const parts = listed.length > 0 ? listed : [{ model: '', answers: true, usage: this.usage }];
    return parts.map(({ usage, ...part }) => ({ ...part, tokens: consistent(this.format.tokens(usage)) }));
  }

  /** In US dollars, if the provider says what it charged. */
  get reportedCost(): number | null {
    return reportedCost(this.usage);
  }
}

export function totalTokens(all: readonly Tokens[]): Required<Tokens> {
  const sum = (field: keyof Tokens): number => all.reduce((total, tokens) => total + (tokens[field] ?? 0), 0);
  return {
    inputTokens: sum('inputTokens'),
    outputTokens: sum('outputTokens'),
    cachedTokens: sum('cachedTokens'),
    cacheWriteTokens: sum('cacheWriteTokens'),
    hourCacheWriteTokens: sum('hourCacheWriteTokens'),
  };
}

/** No share of the prompt is larger than its whole, whatever the upstream says. */
function consistent(tokens: Tokens): Tokens {
  const cachedTokens = Math.min(tokens.cachedTokens, tokens.inputTokens);
  const cacheWriteTokens = Math.min(tokens.cacheWriteTokens, tokens.inputTokens - cachedTokens);
  const hourCacheWriteTokens = Math.min(tokens.hourCacheWriteTokens ?? 0, cacheWriteTokens);
  return { ...tokens, cachedTokens, cacheWriteTokens, hourCacheWriteTokens };
}
