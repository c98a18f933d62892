/** Equal for two calls of one tool with the same arguments, in whatever order they were written. */
export function callKey(name: string, input: unknown): string {
  const sorted = (_key: string, value: unknown): unknown =>
    typeof value === 'object' && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return `${name} ${JSON.stringify(input, sorted)}`;
}
