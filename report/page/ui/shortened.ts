/** Cuts a name in the middle, since related units often differ only at the end. */
export function shortened(name: string, most: number): string {
  if (name.length <= most) return name;
  const start = Math.floor((most - 1) / 2);
  return `${name.slice(0, start)}…${name.slice(start + 1 - most)}`;
}
