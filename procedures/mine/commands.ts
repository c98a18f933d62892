import { toText } from '../../store/names.js';
import { globTest } from '../../store/globs.js';
import { MANIFESTS } from '../../tasks/history/projects/index.js';
import type { Recipe } from '../../tasks/history/recipe.js';
import type { FlatTree } from '../../store/flat-tree.js';
import { changedPaths, type TestFiles } from './code.js';
import { SwapScripts } from './swap-scripts.js';

const SETUP_FOLDER = '.pawl-setup';
const TESTS_FOLDER = '.pawl-tests';
const isManifest = globTest(MANIFESTS);

/** `setup` runs on the base, but must fetch what the last commit needs. So it runs with that commit's manifests. */
export function setupFor(
  { setup }: Recipe,
  base: FlatTree,
  last: FlatTree,
): { command: string | null; swaps: SwapScripts } {
  const paths = changedPaths(base, last).filter((path) => isManifest(toText(path), false));
  const swaps = new SwapScripts(SETUP_FOLDER, paths);
  if (!setup || paths.length === 0) return { command: setup, swaps };
  const steps = [
    `sh ${swaps.scriptFor(last)}`,
    subshell(setup),
    `sh ${swaps.scriptFor(base)}`,
    `rm -r ${SETUP_FOLDER}`,
  ];
  return { command: steps.join(' && '), swaps };
}

/** Test commands for units that need different test files, in a task that has only one `hidden/`. */
export class TestPlan {
  readonly swaps: SwapScripts;
  /** `null` also where each command has to build for itself, since a build may compile the tests. */
  readonly build: string | null;
  private readonly hasVersions: boolean;

  constructor(
    private readonly recipe: Recipe,
    { base, last, used }: { base: TestFiles; last: TestFiles; used: readonly TestFiles[] },
  ) {
    // Laying `hidden/` over the base deletes nothing.
    const combined = new Map([...base, ...last]);
    const paths = [...new Set(used.flatMap((version) => changedPaths(combined, version)))].sort();
    this.swaps = new SwapScripts(TESTS_FOLDER, paths);
    this.hasVersions = paths.length > 0;
    this.build = this.hasVersions ? null : recipe.build;
  }

  commandFor(command: string, version: TestFiles): string {
    if (!this.hasVersions) return command;
    // Python takes two versions of a file for one if they have the same size and were written in the same second.
    const uncached = [...version.keys()].some((path) => path.endsWith('.py'))
      ? ['export PYTHONDONTWRITEBYTECODE=1']
      : [];
    const commands = [this.recipe.build, command].filter((step) => step !== null).map(subshell);
    return [`sh ${this.swaps.scriptFor(version)}`, ...uncached, ...commands].join(' && ');
  }
}

/** A command may end in a comment or a here-document. */
function subshell(command: string): string {
  return /[#\n]/.test(command) ? `(\n${command}\n)` : `( ${command} )`;
}
