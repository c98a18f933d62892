import type { Recipe } from '../recipe.js';
import { inHome, quote } from './shell.js';

/** As for a missing program, so that the outcome is not cached. */
const NOT_SET_UP = 127;

/** The folder in the home folder that marks the projects whose step failed. */
export const FAILED = '.failed';

/**
 * For one project among several. If its setup or build fails, its own suites fail and report no test, and the other
 * projects are still tested. `name` is unique in the repository.
 */
export function containFailures(recipe: Recipe, name: string): Recipe {
  const { setup, build, suites } = recipe;
  const markOf = (step: string): string => inHome(`${FAILED}/${step}`, name);
  const marking = (step: string, command: string): string =>
    `rm -f ${markOf(step)}; ( ${command} ) || { mkdir -p "$HOME/${FAILED}/${step}" && : > ${markOf(step)}; }`;
  const stop = (step: string, code: number): string =>
    `if [ -e ${markOf(step)} ]; then echo ${quote(`The ${step} of ${name} failed.`)}; exit ${code}; fi; `;
  const checks = (setup ? stop('setup', NOT_SET_UP) : '') + (build ? stop('build', 1) : '');
  return {
    ...recipe,
    setup: setup && marking('setup', setup),
    build: build && marking('build', build),
    suites: suites.map((suite) => ({ ...suite, command: checks + suite.command })),
  };
}
