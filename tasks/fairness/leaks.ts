import { parse } from '../source/parse.js';
import { field, isFunction, walk } from './syntax.js';

/** This many tokens in a row are a quotation. So is a whole statement, from a smaller number. */
const RUN_LENGTH = 9;
const MIN_STATEMENT = 5;
/** A requirement may give these. */
const PUBLIC = /comment$|string(_literal)?$|^(raise|throw)_statement$/;

export class Leak extends Error {}

/** Finds gold's code in prose. Signatures, texts and what the base has already are no secret. */
export class LeakFinder {
  private constructor(private readonly secrets: ReadonlySet<string>) {}

  static async between(base: ReadonlyMap<string, string>, solution: ReadonlyMap<string, string>): Promise<LeakFinder> {
    const secrets = new Set<string>();
    const known: string[] = [];
    for (const [path, text] of solution) {
      if (base.get(path) === text) continue;
      const { code, rest } = await bodiesOf(path, text);
      for (const part of code) {
        const tokens = tokensOf(part);
        for (const run of runsOf(tokens, RUN_LENGTH)) secrets.add(run);
        for (const line of part.split('\n').map(tokensOf))
          if (line.length >= MIN_STATEMENT && line.length < RUN_LENGTH) secrets.add(line.join(' '));
      }
      known.push(rest, base.get(path) ?? '');
    }
    for (const text of known) for (const run of allRunsOf(text)) secrets.delete(run);
    return new LeakFinder(secrets);
  }

  /** Throws a `Leak` if a model's text quotes any of the code. */
  refuseLeaks(text: string): void {
    const quoted = allRunsOf(text).find((run) => this.secrets.has(run));
    if (quoted) throw new Leak(`the model's text gave away the implementation, with ${JSON.stringify(quoted)}.`);
  }
}

/** The stretches of code in the bodies of a file's functions, and all its other text. */
async function bodiesOf(path: string, text: string): Promise<{ code: string[]; rest: string }> {
  const isCode = new Uint8Array(text.length);
  await parse(path, text, (root) =>
    walk(root, (node) => {
      const body = isFunction(node) ? field(node, 'body') : null;
      if (body) isCode.fill(0, node.startIndex, body.startIndex).fill(1, body.startIndex, body.endIndex);
      if (!PUBLIC.test(node.type)) return true;
      isCode.fill(0, node.startIndex, node.endIndex);
      return false;
    }),
  );
  const [code, rest]: [string[], string[]] = [[], []];
  for (let start = 0, end = 1; end <= text.length; end++) {
    if (isCode[end] === isCode[start]) continue;
    (isCode[start] ? code : rest).push(text.slice(start, end));
    start = end;
  }
  return { code, rest: rest.join('\n') };
}

function tokensOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}_$]+|[^\s`;]/gu) ?? [];
}

function runsOf(tokens: string[], length: number): string[] {
  return tokens.slice(length - 1).map((_, at) => tokens.slice(at, at + length).join(' '));
}

function allRunsOf(text: string): string[] {
  const tokens = tokensOf(text);
  return Array.from({ length: RUN_LENGTH - MIN_STATEMENT + 1 }, (_, less) => runsOf(tokens, RUN_LENGTH - less)).flat();
}
