import type { ProjectFiles } from '../recipe.js';
import { cargo } from './cargo.js';
import { cmake } from './cmake.js';
import type { Ecosystem } from './ecosystem.js';
import { below, foldersWith, isInside, ownPaths, SAMPLE_FOLDER, without } from './files.js';
import { go } from './go.js';
import { gradle } from './gradle.js';
import { maven } from './maven.js';
import { npm } from './npm.js';
import { python } from './python.js';

export const ECOSYSTEMS = [npm, python, go, cargo, maven, gradle, cmake];

/** A project further down in a folder of tests is nearly always their input. */
const BELOW_TESTS = /(?:^|\/)(?:tests?|__tests__|spec)\/./;

export interface Project {
  ecosystem: Ecosystem;
  folder: string;
  /** From its own folder, and without those of `separate`. */
  files: ProjectFiles;
  /** The projects of the same kind below it, from its own folder. */
  separate: string[];
}

/**
 * Every project that has tests, those at the root first. Failing that, any one: its tests may have been deleted.
 * `inputs` have tests too, but are taken for the input of another project's.
 */
export async function findProjects(files: ProjectFiles): Promise<{ projects: Project[]; inputs: Project[] }> {
  const found = await Promise.all(ECOSYSTEMS.map((ecosystem) => projectsOf(ecosystem, files)));
  const rootFirst = (projects: Project[]): Project[] =>
    projects.toSorted((a, b) => Number(a.folder !== '') - Number(b.folder !== ''));
  const tested = rootFirst(found.flatMap((kind) => kind.tested));
  const inputs = tested.filter((project) => isInputOfTests(project, tested));
  const projects = tested.filter((project) => !isSecondBuild(project, tested) && !inputs.includes(project));
  if (projects.length > 0) return { projects, inputs };

  // Python needs no manifest.
  if (await python.hasTests({ ...files, paths: ownPaths(files).filter((path) => !SAMPLE_FOLDER.test(path)) }, ''))
    return { projects: [{ ecosystem: python, folder: '', files, separate: [] }], inputs };
  return { projects: rootFirst(found.flatMap((kind) => kind.all)).slice(0, 1), inputs };
}

async function projectsOf(ecosystem: Ecosystem, files: ProjectFiles): Promise<{ all: Project[]; tested: Project[] }> {
  const folders: string[] = [];
  for (const folder of foldersWith(files, ecosystem.marker).filter((folder) => !SAMPLE_FOLDER.test(folder))) {
    const outers = folders.filter((outer) => isInside(folder, outer));
    const claims = outers.map(async (outer) => ecosystem.includes(below(files, outer), relative(outer, folder)));
    if (!(await Promise.all(claims)).includes(true)) folders.push(folder);
  }

  // From the inside out, since the tests of an inner project do not count as the outer one's.
  const [all, tested]: [Project[], Project[]] = [[], []];
  for (const folder of folders.toReversed()) {
    const separate = tested
      .filter((inner) => isInside(inner.folder, folder) && !BELOW_TESTS.test(inner.folder))
      .map((inner) => relative(folder, inner.folder));
    const project = { ecosystem, folder, files: without(below(files, folder), separate), separate };
    all.unshift(project);
    if (await ecosystem.hasTests(project.files, folder)) tested.unshift(project);
  }
  return { all, tested };
}

function relative(outer: string, inner: string): string {
  return outer === '' ? inner : inner.slice(outer.length + 1);
}

/** Maven and Gradle in one folder run the same tests. */
function isSecondBuild({ ecosystem, folder }: Project, projects: Project[]): boolean {
  return ecosystem === gradle && projects.some((other) => other.ecosystem === maven && other.folder === folder);
}

function isInputOfTests({ ecosystem, folder }: Project, projects: Project[]): boolean {
  return projects.some((outer) => {
    const path = isInside(folder, outer.folder) ? relative(outer.folder, folder) : '';
    // Beside a CMake project's own tests, such a project checks an installed copy.
    return BELOW_TESTS.test(path) || (ecosystem === cmake && outer.ecosystem === cmake && /^tests?$/.test(path));
  });
}
