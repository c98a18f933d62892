import { listed } from '../../wording.js';
import { WHOLE_SCRIPT } from '../recipe.js';
import { posix } from 'node:path';
import { globTest } from '../../../store/globs.js';
import { ownPaths, textOf } from './files.js';
import type { Package } from './npm-packages.js';
import { isRunner, readableCommand } from './npm-runners.js';
import { type Step, testScriptOf, testSteps, unquote } from './npm-script.js';

const SCRIPT_ENDINGS = ['js', 'cjs', 'mjs', 'jsx', 'ts', 'cts', 'mts', 'tsx'];
const SCRIPT_NAMES = ['*.test', '*.spec', '*-test', '*_test', 'test'];
export const TEST_SCRIPTS = SCRIPT_NAMES.flatMap((name) => SCRIPT_ENDINGS.map((ending) => `${name}.${ending}`));
const inTestPlace = globTest([...TEST_SCRIPTS, 'test/', 'tests/', '__tests__/', 'spec/']);
export const isTest = (path: string): boolean =>
  /\.[cm]?[jt]sx?$/.test(path) && !path.includes('node_modules/') && inTestPlace(path, false);

const FILES_SEARCHED_FOR_TAPE = 10;
/** Scripts that run the same tests in another way, or run none. */
const VARIANT =
  /watch|cov|debug|dev|\bci\b|\bui\b|\ball\b|\brun\b|only|update|snap|verbose|report|lint|type|format|build|clean|setup|fix/i;
/** What Pawl's readers take for results. */
const RESULTS = '^(# pawl report|TAP version|(not )?ok |ℹ tests )';

/** How one package is tested. */
export interface PackageTests {
  commands: string[];
  /** Whether a runner was found by its name. */
  hasRunner: boolean;
  leftOut: string[];
}

export async function testsOf(own: Package, root: Package): Promise<PackageTests> {
  const script = testScriptOf(own.scripts);
  if (script === undefined) {
    const declared = [...own.dependencies, ...root.dependencies].find((name) =>
      /^(?:vitest|jest|mocha|ava)$/.test(name),
    );
    const { commands } = await runnerCommands(own, [
      { variables: [], words: declared ? [declared] : ['node', '--test'] },
    ]);
    return { commands, hasRunner: false, leftOut: otherScripts(own, new Set()) };
  }
  const { steps, reached } = await testSteps(own, script, isRunner);
  const { commands, unread } = await runnerCommands(own, steps);
  const leftOut = otherScripts(own, reached);
  if (commands.length > 0) {
    const sentences = unread.map(
      (step) => `The results of \`${asWritten(step)}\` are not read: it starts no known runner.`,
    );
    return { commands, hasRunner: true, leftOut: [...sentences, ...leftOut] };
  }

  // A script of the project's own may print TAP, or start a runner. One with compound commands cannot be taken apart.
  const isCompound = steps.some(({ words }) => /^(?:[({]|(?:if|for|while|case)$)/.test(words[0] ?? ''));
  const whole = `npm ${script === 'test' ? script : `run ${script}`} --ignore-scripts`;
  const command = steps.length > 0 && !isCompound ? steps.map(asWritten).join('; ') : whole;
  const canFail =
    ownPaths(own.files).some(isTest) && steps.some(({ words }) => !/^(?:echo|true|exit)$/.test(words[0] ?? ''));
  if (!canFail) return { commands: [`export PAWL_FIND_RUNNER=1; ${command}`], hasRunner: false, leftOut };
  const sentence = `The script \`${script}\` names no known runner. If it prints no results, only its exit code is checked.`;
  return {
    commands: [orExitCode(steps.length > 1 && !isCompound ? steps.map(asWritten) : [command])],
    hasRunner: false,
    leftOut: [sentence, ...leftOut],
  };
}

/** Runs every command. If they succeed and name no test, they count as one. If one fails so, no test has run. */
function orExitCode(commands: string[]): string {
  return [
    'export PAWL_FIND_RUNNER=1',
    'log=$(mktemp)',
    `{ ${commands.map((command) => `${command} || : > "$log.failed"`).join('; ')}; } 2>&1 | tee "$log"`,
    // One step's passing TAP must not hide the failure of another that prints none.
    `if [ -e "$log.failed" ] && grep -q '^ok ' "$log" && ! grep -q '^ *not ok ' "$log"; then printf '\\nTAP version 13\\nnot ok 1 - ${WHOLE_SCRIPT}\\n1..1\\n'; fi`,
    '[ ! -e "$log.failed" ] || exit 1',
    `grep -qE '${RESULTS}' "$log" || printf '\\nTAP version 13\\nok 1 - ${WHOLE_SCRIPT}\\n1..1\\n'`,
  ].join('; ');
}

/**
 * One command for each runner, as each needs the report to itself. Steps before it may prepare for it, and are kept.
 * `unread` are the other steps that look like tests.
 */
async function runnerCommands(own: Package, steps: Step[]): Promise<{ commands: string[]; unread: Step[] }> {
  const samples = own.files.paths.filter(isTest).slice(0, FILES_SEARCHED_FOR_TAPE);
  const needsSamples = steps.some(({ words }) => words[0] === 'tap');
  const texts = needsSamples ? await Promise.all(samples.map((path) => textOf(own.files, path))) : [];
  const usesTape = texts.some((text) => /(?:require\(|from )['"]tape['"]/.test(text));

  const commands: string[] = [];
  const others: Step[] = [];
  for (const step of steps) {
    const command = readableCommand(step, usesTape, await callsJest(own, step));
    if (command === null) others.push(step);
    else commands.push([...others.map(asWritten), command].join('; '));
  }
  const looksLikeTests = ({ words: [program = '', ...rest] }: Step): boolean =>
    /^(?:karma|playwright|cypress|jasmine|uvu|qunit|pytest|bats)$/.test(program) ||
    (/^(?:node|tsx|ts-node|(?:ba)?sh|make|cargo|go|deno)$|\//.test(program) &&
      /test|spec/.test([program, ...rest].join(' ')) &&
      !/setup|prepare|build|generate|clean/.test([program, ...rest].join(' ')));
  return { commands, unread: others.filter(looksLikeTests) };
}

/** As Create React App's `scripts/test.js` does, which hands its own words on to Jest. */
async function callsJest({ files }: Package, { words: [program, script = ''] }: Step): Promise<boolean> {
  const text = program === 'node' ? await textOf(files, posix.normalize(unquote(script))) : '';
  return /\bjest(?:-cli)?(?:['"]\))?\.run\(/.test(text) && text.includes('process.argv');
}

function otherScripts({ scripts }: Package, reached: Set<string>): string[] {
  const run = [...reached].map((name) => scripts.get(name) ?? '');
  // A runner with no words finds every test, of which another script with that runner picks some.
  const findsAll = run.flatMap((text) => /^(?:\w+=\S+ )*(jest|vitest|node --test)(?: run)?$/.exec(text)?.[1] ?? []);
  const isPart = (text: string): boolean =>
    findsAll.some((runner) => text.includes(runner)) && !/ (?:-c|--config)\b/.test(text);
  const names = [...scripts]
    .filter(([name]) => /^(?:tests?[:_-]|(?:e2e|integration)$)/.test(name) && !reached.has(name) && !VARIANT.test(name))
    .filter(([, text]) => !isPart(text) && !run.includes(text))
    .map(([name]) => `\`${name}\``);
  return names.length > 0
    ? [`These scripts are not run, as the test script does not call them: ${listed(names)}.`]
    : [];
}

function asWritten({ variables, words }: Step): string {
  return [...variables, ...words].join(' ');
}
