import type { Verdict } from '../../dags/verdicts.js';
import { nameCleaner, Numbering, UNNAMED } from './names.js';
import type { Reading } from './reader.js';

/** In characters: room for some 250,000 tests. */
const CAPACITY = 64_000_000;
const COST_OF_AN_ENTRY = 200;
const MAX_GAPS = 1000;
const MAX_REASON = 300;

/** A slice of a string keeps the whole of it alive; a copy does not. */
export function copy(text: string): string {
  return Buffer.from(text).toString();
}

/** Collects what one reader finds, gives the tests stable names, and bounds the memory that this takes. */
export class Findings {
  private readonly tests = new Map<string, Verdict>();
  private readonly gaps = new Map<string, string>();
  private readonly numbering = new Numbering();
  private readonly clean: (name: string) => string;
  private used = 0;

  constructor(roots: string[]) {
    this.clean = nameCleaner(roots);
  }

  /** Once this is true, the reader is given no more input. */
  get full(): boolean {
    return this.used > CAPACITY;
  }

  /** Readers pass through here any text that they pile up. */
  keep(text: string): string {
    this.used += text.length + COST_OF_AN_ENTRY;
    return copy(text);
  }

  /** Each call is one more test: a name that was used before gets a number. */
  test(name: string, verdict: Verdict): void {
    this.tests.set(this.numbering.next(copy(this.clean(name).trim()) || UNNAMED), verdict);
  }

  /** The first reason for a scope is the one that stays. */
  gap(within: string, reason: string): void {
    const scope = this.gaps.size < MAX_GAPS ? copy(this.clean(within)) : '';
    if (!this.gaps.has(scope)) this.gaps.set(scope, copy(this.clean(reason).slice(0, MAX_REASON)));
  }

  reading(): Reading {
    const gaps = new Map(this.gaps);
    if (this.full) gaps.set('', 'there are too many results to read');
    return { tests: this.tests, gaps: [...gaps].map(([within, reason]) => ({ within, reason })) };
  }
}
