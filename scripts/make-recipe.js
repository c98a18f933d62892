// Makes a recipe for `pawl get` from a task that was carved from a package. It needs a build.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { format } from 'prettier';
import { parseRecipe } from '../dist/engine/sets/recipe.js';

/** The same for every task, so that no recipe depends on the speed of the machine that carved it. */
const TEST_TIMEOUT_MS = 300_000;

const program = new Command('make-recipe')
  .argument('<task>', "the carved task's folder")
  .argument('<recipe>', 'the file to write, such as sets/core/toolz.json')
  .requiredOption('--domain <text>', 'what the library is for')
  .requiredOption('--licence <id>', "the library's licence, as an SPDX identifier")
  .option('--setup <command>', "in place of the task's setup, if that does not pin what it installs")
  .option('--suite <command>', "in place of the task's suite; it must give the tests the same names")
  .parse();
const [task, file] = program.args;
const { domain, licence, ...commands } = program.opts();

const path = join(task, 'carving.json');
const carving = JSON.parse(readFileSync(path, 'utf8'));
const recipe = parseRecipe(
  { ...carving, domain, licence, commands: { ...carving.commands, ...commands, testTimeoutMs: TEST_TIMEOUT_MS } },
  path,
);
writeFileSync(file, await format(JSON.stringify(recipe), { parser: 'json', printWidth: 120 }));
