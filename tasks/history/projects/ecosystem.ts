import type { ProjectFiles, Recipe } from '../recipe.js';

/** One kind of project. Its paths and commands start from the project's own folder. */
export interface Ecosystem {
  /** The names of the files that make a folder a project. */
  marker: RegExp;
  testFiles: string[];
  manifests: string[];
  /** False for a manifest that only holds tools, such as a formatter's `package.json` in a Go project. */
  hasTests(files: ProjectFiles): boolean | Promise<boolean>;
  /** `folder` is the project's place in the repository, and is empty at the root. */
  recipe(files: ProjectFiles, folder: string): Recipe | Promise<Recipe>;
}
