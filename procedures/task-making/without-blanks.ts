/** Leaves out the fields of a `pawl.yaml` that are unset or empty. */
export function withoutBlanks(fields: Record<string, string | object | null | undefined>): object {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value && Object.keys(value).length > 0));
}
