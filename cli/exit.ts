export const EXIT = {
  ok: 0,
  gateFailed: 1,
  badInput: 2,
  infrastructure: 3,
  /** As a shell reports Ctrl-C. */
  interrupted: 130,
} as const;
