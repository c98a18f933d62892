import { posix } from 'node:path';
import type { ProjectFiles } from '../recipe.js';
import { wrappedCommands } from './wrapper-files.js';

/** One simple command of a package's script. Its words are shell code still, with their quotes. */
export interface Step {
  variables: string[];
  words: string[];
}

export type Scripts = ReadonlyMap<string, string>;

const TOKEN = /&&|\|\|?|[;\n]|(?:'[^']*'|"(?:\\.|[^"\\])*"|\$\([^()]*\)|\\.|[^\s;|&]|&(?!&))+/g;
const ASSIGNMENT = /^[A-Za-z_]\w*=/;
const WRAPPERS = /^(?:cross-env|env|npx|pnpx|bunx|exec|nyc|c8|istanbul)$/;
/** Checks of style, types, coverage or advisories, and uploads: slow, often online, and no test needs them. */
const CHECK =
  /lint|prettier|format|biome|^(?:xo|(?:semi)?standard|jshint|jscs|aud|tsd|attw|flow|knip)$|audit|coveralls|codecov|check/;
/** Bounds the work on scripts that call each other many times over. */
const MAX_SCRIPTS = 50;

export const unquote = (word: string): string => word.replace(/^(['"])(.*)\1$/, '$2');
export const programOf = (word = ''): string => posix.basename(unquote(word)).replace(/^_|\.[cm]?js$/g, '');

/** The script that runs the tests. */
export function testScriptOf(scripts: Scripts): string | undefined {
  return ['test', 'test:unit', 'tests', 'test:run', 'test:ci'].find((name) => scripts.has(name));
}

/**
 * The commands that a script comes down to, less its checks and the `build` script, which has run already.
 * `reached` are the scripts that it calls, and itself.
 */
export async function testSteps(
  { scripts, files }: { scripts: Scripts; files: ProjectFiles },
  script: string,
  isRunner: (word: string) => boolean,
): Promise<{ steps: Step[]; reached: Set<string> }> {
  const seen = new Set(['build']);
  const steps: Step[] = [];
  const isNew = (name: string): boolean => !seen.has(name) && seen.size <= MAX_SCRIPTS && Boolean(seen.add(name));

  async function addScript(name: string, caller: Step): Promise<void> {
    if (!isNew(name)) return;
    if (scripts.has(`pre${name}`)) await addScript(`pre${name}`, { ...caller, words: [] });
    await addCommands([scripts.get(name) ?? '', ...caller.words].join(' '), caller.variables, CHECK.test(name));
  }

  async function addCommands(text: string, variables: string[], areChecks: boolean): Promise<void> {
    for (const words of commandsOf(text)) {
      const step = unwrap({ variables, words }, isRunner);
      const calls = callsOf(step.words, scripts);
      const wrapped = calls ? null : await wrappedCommands(files, step.words);
      const isCheck = areChecks || isCheckCommand(step.words);
      if (calls) {
        for (const called of calls.names) await addScript(called, { ...step, words: calls.words });
        for (const command of calls.commands ?? []) await addCommands(command, step.variables, isCheck);
      } else if (wrapped !== null) {
        if (isNew(step.words.join(' '))) await addCommands(wrapped, step.variables, isCheck);
      } else if (!isCheck || isRunner(step.words[0] ?? '') || step.words.includes('--test')) steps.push(step);
    }
  }
  await addScript(script, { variables: [], words: [] });
  return { steps, reached: seen };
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
      const start = words.findIndex(
        (word) => isRunner(word) || /^(?:node|tsx|npm|yarn|pnpm|(?:ba)?sh|make)$|\.sh$/.test(word),
      );
      if (start < 1 && /^(?:npx|pnpx|bunx|exec)$/.test(first) && /^[^-]/.test(words[1] ?? '')) {
        words = words.slice(1);
        continue;
      }
      if (start < 1) break;
      const [program = '', ...rest] = words.slice(start);
      words = [first, program, ...(first === 'istanbul' ? rest.filter((word) => word !== '--') : rest)];
    }
    words = words.slice(1);
  }
  return { variables, words };
}

/** The scripts and commands that a command runs, and the words that it hands on; `null` if it is no such command. */
function callsOf(
  [program = '', ...rest]: string[],
  scripts: Scripts,
): { names: string[]; words: string[]; commands?: string[] } | null {
  if (program === 'cross-env-shell' || (/^(?:ba)?sh$/.test(program) && rest[0] === '-c'))
    return {
      names: [],
      words: [],
      commands: [
        rest
          .filter((word) => word !== '-c')
          .map(unquote)
          .join(' '),
      ],
    };
  if (/^(?:npm-run-all2?|run-s|run-p|concurrently)$/.test(program)) {
    const patterns = rest.map((word) => unquote(word).replace(/^(?:p?npm|yarn)(?::| (?:run )?)/, ''));
    const matches = (pattern: string): string[] =>
      [...scripts.keys()].filter((name) =>
        pattern.endsWith('*') ? name.startsWith(pattern.split('*')[0] ?? '') : name === pattern,
      );
    const isCommand = (pattern: string): boolean => pattern.includes(' ') && matches(pattern).length === 0;
    const commands = rest.map(unquote).filter((_, index) => isCommand(patterns[index] ?? ''));
    const prefix = program === 'concurrently' ? '' : 'npm run ';
    return { names: patterns.flatMap(matches), words: [], commands: commands.map((command) => prefix + command) };
  }
  const isManager = /^(?:npm|yarn|pnpm)$/.test(program) || /^(?:node --run|bun run)$/.test(`${program} ${rest[0]}`);
  if (!isManager) return null;
  const [name = '', ...words] = rest.filter((word) => !/^(?:(?:--)?run|run-script|-s|--silent|--)$/.test(word));
  if (!scripts.has(unquote(name))) return null;
  // Each workspace has a suite of its own.
  return { names: words.some((word) => /^(?:--workspaces?\b|-ws?$)/.test(word)) ? [] : [unquote(name)], words };
}
