/** A fault in what the user typed or wrote. The message names the file, the place and the fix. */
export class InputError extends Error {
  override name = 'InputError';
}
