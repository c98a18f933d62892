/** A line of `sh` for an agent that, without bash, would start and spend tokens while each of its commands failed. */
export function requireBash(agent: string): string {
  return `command -v bash >/dev/null || { echo '${agent} needs bash: use an image that has it' >&2; exit 127; }`;
}
