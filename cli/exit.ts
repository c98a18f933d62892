export const EXIT = {
  ok: 0,
  gateFailed: 1,
  badInput: 2,
  infrastructure: 3,
  /** As a shell reports Ctrl-C. */
  interrupted: 130,
} as const;

/** The user stopped a command that has no partial result to show. */
export class Interrupted extends Error {}
