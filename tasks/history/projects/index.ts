import type { ProjectFiles, Recipe } from '../recipe.js';
import { containFailures } from './contain-failures.js';
import { ECOSYSTEMS, findProjects, type Project } from './find-projects.js';
import { allOf, inFolder } from './shell.js';
import { unclaimedTests } from './unclaimed-tests.js';

/** Tests, with their helpers, fixtures and snapshots, as `.gitignore` lines. */
export const TEST_FILES = [...new Set(['test/', 'tests/', ...ECOSYSTEMS.flatMap(({ testFiles }) => testFiles)])];
/** The files whose change makes `setup` run again, as `.gitignore` lines. */
export const MANIFESTS = ECOSYSTEMS.flatMap(({ manifests }) => manifests);

/** How a commit is tested; `null` if it holds no project of a known kind. */
export async function recognise(files: ProjectFiles): Promise<Recipe | null> {
  const { projects, inputs } = await findProjects(files);
  if (projects.length === 0) return null;
  const recipes = await Promise.all(
    projects.map(async (project, index) => {
      const recipe = await recipeFromRoot(project);
      const isMain = index === 0 && (project.folder === '' || projects.length === 1);
      return isMain ? recipe : containFailures(recipe, nameOf(project));
    }),
  );
  const leftOut = [
    ...recipes.flatMap((recipe) => recipe.leftOut ?? []),
    ...inputs.map((project) => `The tests of ${nameOf(project)} are not run: it lies among another project's tests.`),
    ...(await unclaimedTests(files, projects, inputs)),
  ];
  return {
    setup: allOf(recipes.map(({ setup }) => setup)),
    tools: [...new Set(recipes.flatMap(({ tools }) => tools))],
    build: allOf(recipes.map(({ build }) => build)),
    suites: recipes.flatMap(({ suites }) => suites),
    ...(leftOut.length > 0 && { leftOut }),
  };
}

function nameOf({ ecosystem, folder }: Project): string {
  return `the ${ecosystem.name} project ${folder ? `in ${folder}` : 'at the root'}`;
}

async function recipeFromRoot({ ecosystem, folder, files, separate }: Project): Promise<Recipe> {
  const recipe = await ecosystem.recipe(files, folder, separate);
  if (folder === '') return recipe;
  const { setup, tools, build, suites, leftOut = [] } = recipe;
  return {
    setup: setup && inFolder(folder, setup),
    tools,
    build: build && inFolder(folder, build),
    suites: suites.map((suite) => ({
      package: suite.package ? `${folder}/${suite.package}` : folder,
      command: inFolder(folder, suite.command),
      reports: suite.reports.map((glob) => `/${folder.replace(/[\\*?[\]]/g, '\\$&')}/${glob}`),
    })),
    leftOut: leftOut.map((sentence) => `In ${folder}: ${sentence}`),
  };
}
