export const EXIT = {
  ok: 0,
  gateFailed: 1,
  badInput: 2,
  infrastructure: 3,
  /** As a shell reports Ctrl-C. */
  interrupted: 130,
} as const;

/** A command that has no partial result to show was stopped, by its user or by a limit. */
export class Stopped extends Error {
  constructor(
    message: string,
    readonly exitCode: number,
  ) {
    super(message);
  }
}
