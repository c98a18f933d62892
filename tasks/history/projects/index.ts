import type { ProjectFiles, Recipe } from '../recipe.js';
import { cargo } from './cargo.js';
import type { Ecosystem } from './ecosystem.js';
import { below, foldersWith, isInside, SAMPLE_FOLDER } from './files.js';
import { go } from './go.js';
import { maven } from './maven.js';
import { npm } from './npm.js';
import { python } from './python.js';
import { allOf, inFolder } from './shell.js';

const ECOSYSTEMS = [npm, python, go, cargo, maven];

/** Tests, with their helpers, fixtures and snapshots, as `.gitignore` lines. */
export const TEST_FILES = [...new Set(['test/', 'tests/', ...ECOSYSTEMS.flatMap(({ testFiles }) => testFiles)])];
/** The files whose change makes `setup` run again, as `.gitignore` lines. */
export const MANIFESTS = ECOSYSTEMS.flatMap(({ manifests }) => manifests);

interface Project {
  ecosystem: Ecosystem;
  folder: string;
}

/** How a commit is tested; `null` if it holds no project of a known kind. */
export async function recognise(files: ProjectFiles): Promise<Recipe | null> {
  const projects = await findProjects(files);
  if (projects.length === 0) return null;
  const recipes = await Promise.all(projects.map((project) => recipeFromRoot(files, project)));
  return {
    setup: allOf(recipes.map(({ setup }) => setup)),
    tools: [...new Set(recipes.flatMap(({ tools }) => tools))],
    build: allOf(recipes.map(({ build }) => build)),
    suites: recipes.flatMap(({ suites }) => suites),
  };
}

/** Those at the root that have tests, else the outermost ones that do, else any one: its tests may have been deleted. */
async function findProjects(files: ProjectFiles): Promise<Project[]> {
  const candidates = ECOSYSTEMS.flatMap((ecosystem) =>
    foldersWith(files, ecosystem.marker)
      .filter((folder) => !SAMPLE_FOLDER.test(folder))
      .map((folder) => ({ ecosystem, folder })),
  );
  const tested: Project[] = [];
  for (const { ecosystem, folder } of candidates) {
    const isPart = tested.some((outer) => outer.ecosystem === ecosystem && isInside(folder, outer.folder));
    if (!isPart && (await ecosystem.hasTests(below(files, folder)))) tested.push({ ecosystem, folder });
  }
  const choices = tested.length > 0 ? tested : candidates;
  const atRoot = choices.filter(({ folder }) => folder === '');
  return (atRoot.length > 0 ? atRoot : choices).slice(0, Math.max(1, tested.length));
}

async function recipeFromRoot(files: ProjectFiles, { ecosystem, folder }: Project): Promise<Recipe> {
  const recipe = await ecosystem.recipe(below(files, folder), folder);
  if (folder === '') return recipe;
  const { setup, tools, build, suites } = recipe;
  return {
    setup: setup && inFolder(folder, setup),
    tools,
    build: build && inFolder(folder, build),
    suites: suites.map((suite) => ({
      package: suite.package ? `${folder}/${suite.package}` : folder,
      command: inFolder(folder, suite.command),
      reports: suite.reports.map((glob) => `/${folder.replace(/[\\*?[\]]/g, '\\$&')}/${glob}`),
    })),
  };
}
