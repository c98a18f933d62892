import type { SyntaxNode } from '../../../tasks/source/parse.js';

/** Positions in a file's text. The end is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** The text of the span gives way to `open`, whole lines, and `close`. The lines are a stub in the base, and `code` in gold. */
export interface Body extends Span {
  open: string;
  code: string;
  close: string;
  indent: string;
}

/** A function that is not inside another named one. */
export interface FoundFunction extends Span {
  /** With its class or its receiver, as in `Parser.next`. */
  name: string;
  /** Up to its body. */
  signature: string;
  /** Its docstring or the comments above it, with their marks. */
  doc: string;
  /** `null` if it has no code to remove. */
  body: Body | null;
  /** Set for a private function, which can be removed whole if nothing names it. */
  whole?: Span & {
    /** Where its name means this function. */
    scope: 'file' | 'project';
    /** The other places at which it could be defined. */
    siblings: number[];
  };
}

/** An import that must be used for the file to compile. */
export interface RequiredImport {
  /** Where the file names it. */
  usedAt: number[];
  /** A declaration that uses it and does nothing. */
  use: string;
}

export interface Outline {
  functions: FoundFunction[];
  /** The lines, from 1, that run only when a function is called. Any other runs when the file is loaded. */
  deferredLines: Set<number>;
  /** `end` is where declarations may follow them. */
  imports?: { end: number; required: RequiredImport[] };
}

export interface CarvedLanguage {
  outline(root: SyntaxNode, file: { path: string; text: string; eol: string }): Outline;
  /** One line that fails. `label` is a quoted string. */
  stub(label: string): string;
  /** Code that a probe's stub starts with. */
  beforeProbe?: string;
  /** A function that names a missing one does not compile. */
  resolvesNamesEarly?: boolean;
}
