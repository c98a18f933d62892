/** A fault in what the user typed or wrote. The message names the file, the place and the fix. */
export class InputError extends Error {
  override name = 'InputError';
}

/** Starts the message of such an error, on its way through a trace. */
export const BAD_INPUT = 'bad input: ';
