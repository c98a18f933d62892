// Neither the agent nor an upstream is trusted to send the documented shape, so these readers accept anything.

export type Json = Record<string, unknown>;

export function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function object(value: unknown): Json {
  return isObject(value) ? value : {};
}

/** The objects of a list. A lone object counts as a list of one, as it does for Gemini. */
export function objects(value: unknown): Json[] {
  return [value].flat().filter(isObject);
}

export function string(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

export function count(value: unknown): number {
  return typeof value === 'number' && Number.isSafeInteger(value) && value > 0 ? value : 0;
}

/** `undefined` if the text is not JSON. */
export function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function remove(target: Json, ...keys: string[]): void {
  for (const key of keys) delete target[key];
}

/** Turns `target` into `replacement` where it stands. */
export function overwrite(target: Json, replacement: Json): void {
  remove(target, ...Object.keys(target));
  Object.assign(target, replacement);
}
