export const HOOKS = ['claude-code', 'codex', 'gemini-cli'] as const;

/** Whether an agent CLI is waiting for the answer. */
export function isHookCall(argv: readonly string[]): boolean {
  const line = ` ${argv.join(' ')} `;
  return (
    argv[2] === 'guard' && HOOKS.some((name) => line.includes(` --hook ${name} `) || line.includes(` --hook=${name} `))
  );
}

/** A fault of the guard's own lets the agent stop. An exit code of 2 would send it back, with no end. */
export function faultReply({ message }: Error): { systemMessage: string } {
  return {
    systemMessage: `Pawl guard could not check this work, so nothing vouches for it: ${message.slice(0, 2000)}`,
  };
}
