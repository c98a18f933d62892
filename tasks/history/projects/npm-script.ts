import { posix } from 'node:path';

/** One simple command of a package's script. Its words are shell code still, with their quotes. */
export interface Step {
  variables: string[];
  words: string[];
}

export type Scripts = ReadonlyMap<string, string>;

const TOKEN = /&&|\|\|?|[;\n]|(?:'[^']*'|"(?:\\.|[^"\\])*"|\$\([^()]*\)|\\.|[^\s;|&]|&(?!&))+/g;
const ASSIGNMENT = /^[A-Za-z_]\w*=/;
const WRAPPERS = /^(?:cross-env|env|npx|exec|nyc|c8|istanbul)$/;
/** Checks of style, types, coverage or advisories, and uploads: slow, often online, and no test needs them. */
const CHECK =
  /lint|prettier|format|biome|^(?:xo|(?:semi)?standard|jshint|jscs|aud|tsd|attw|flow|knip)$|audit|coveralls|codecov|check/;
/** Bounds the work on scripts that call each other many times over. */
const MAX_SCRIPTS = 50;

const unquote = (word: string): string => word.replace(/^(['"])(.*)\1$/, '$2');
export const programOf = (word = ''): string => posix.basename(unquote(word)).replace(/^_|\.[cm]?js$/g, '');

/** The commands that `npm test` comes down to, less its checks and its `build` script, which has run already. */
export function testSteps(scripts: Scripts, isRunner: (word: string) => boolean): Step[] {
  const seen = new Set(['build']);

  function expand(name: string, caller: Step): Step[] {
    if (seen.has(name) || seen.size > MAX_SCRIPTS) return [];
    seen.add(name);
    const before = scripts.has(`pre${name}`) ? expand(`pre${name}`, { ...caller, words: [] }) : [];
    const own = commandsOf([scripts.get(name) ?? '', ...caller.words].join(' ')).flatMap((words) => {
      const step = unwrap({ variables: caller.variables, words }, isRunner);
      const calls = callsOf(step.words, scripts);
      if (calls) return calls.names.flatMap((called) => expand(called, { ...step, words: calls.words }));
      const isCheck = CHECK.test(name) || isCheckCommand(step.words);
      return isCheck && !isRunner(step.words[0] ?? '') ? [] : [step];
    });
    return [...before, ...own];
  }
  return expand('test', { variables: [], words: [] });
}

function isCheckCommand([program, ...words]: string[]): boolean {
  return CHECK.test(programOf(program)) || words.some((word) => /^(?:audit|--noEmit)$/.test(word));
}

/** Splits at `&&` and `;`. What follows a pipe is dropped, as it would only reformat the results. */
function commandsOf(script: string): string[][] {
  const commands: string[][] = [[]];
  let dropping = false;
  for (const token of script.match(TOKEN) ?? []) {
    if (['&&', ';', '\n'].includes(token)) {
      commands.push([]);
      dropping = false;
    } else if (token.startsWith('|')) dropping = true;
    else if (!dropping) commands.at(-1)?.push(token);
  }
  return commands.filter((words) => words.length > 0);
}

/** Takes off what only sets variables, finds the program or measures coverage. */
function unwrap(step: Step, isRunner: (word: string) => boolean): Step {
  const variables = [...step.variables];
  let { words } = step;
  for (let [first] = words; first !== undefined; [first] = words) {
    if (ASSIGNMENT.test(first)) variables.push(first);
    else if (/^(?:npm|yarn|pnpm)$/.test(first) && words[1] === 'exec') words = words.slice(1);
    else if (!WRAPPERS.test(programOf(first))) break;
    else if (!first.endsWith('env')) {
      // The wrapper's own options end where a known program starts.
      const start = words.findIndex((word) => isRunner(word) || /^(?:node|npm|yarn|pnpm)$/.test(word));
      if (start < 1) break;
      const [program = '', ...rest] = words.slice(start);
      words = [first, program, ...(first === 'istanbul' ? rest.filter((word) => word !== '--') : rest)];
    }
    words = words.slice(1);
  }
  return { variables, words };
}

/** The scripts that a command runs, and the words that it hands on; `null` if it is no such command. */
function callsOf([program = '', ...rest]: string[], scripts: Scripts): { names: string[]; words: string[] } | null {
  if (/^(?:npm-run-all|run-s|run-p|concurrently)$/.test(program)) {
    const patterns = rest.map((word) => unquote(word).replace(/^(?:p?npm|yarn)(?::| (?:run )?)/, ''));
    const matches = (pattern: string): string[] =>
      [...scripts.keys()].filter((name) =>
        pattern.endsWith('*') ? name.startsWith(pattern.split('*')[0] ?? '') : name === pattern,
      );
    return { names: patterns.flatMap(matches), words: [] };
  }
  if (!/^(?:npm|yarn|pnpm)$/.test(program) && !(program === 'node' && rest[0] === '--run')) return null;
  const [name = '', ...words] = rest.filter((word) => !/^(?:(?:--)?run|run-script|-s|--silent|--)$/.test(word));
  if (!scripts.has(unquote(name))) return null;
  // Each workspace has a suite of its own.
  return { names: words.some((word) => /^(?:--workspaces?\b|-ws?$)/.test(word)) ? [] : [unquote(name)], words };
}
