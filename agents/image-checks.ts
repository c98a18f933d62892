/** A line of `sh` that stops unless `test` succeeds. The agent would otherwise spend tokens while its commands failed. */
export function requireOfImage(agent: string, need: string, test: string): string {
  return `${test} >/dev/null || { echo '${agent} needs ${need}: use an image that has it' >&2; exit 127; }`;
}

export function requireBash(agent: string): string {
  return requireOfImage(agent, 'bash', 'command -v bash');
}
