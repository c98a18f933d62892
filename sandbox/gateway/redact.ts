const MARK = '[redacted]';

/** A shorter key is a placeholder such as `ollama`, a word that a model has every right to write. */
const SHORTEST_IN_ANSWER = 16;
const SHORTEST_IN_ERROR = 4;

export function redactAnswer(text: string, secrets: readonly string[]): string {
  return redact(text, secrets, SHORTEST_IN_ANSWER);
}

/** Also removes a masked key, of which OpenAI shows both ends. */
export function redactError(text: string, secrets: readonly string[]): string {
  return redact(text, secrets, SHORTEST_IN_ERROR).replace(/\b[\w/-]{1,16}\*{4,}[\w/-]{1,16}/g, MARK);
}

function redact(text: string, secrets: readonly string[], shortest: number): string {
  return secrets
    .filter((secret) => secret.length >= shortest)
    .flatMap((secret) => [secret, encodeURIComponent(secret), secret.replaceAll('/', '\\/')])
    .reduce((rest, spelling) => rest.replaceAll(spelling, MARK), text);
}
