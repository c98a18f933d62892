import type { ProjectFiles, Recipe } from '../recipe.js';

/** One kind of project. Its paths and commands start from the project's own folder. */
export interface Ecosystem {
  /** As a sentence names it, such as `Maven`. */
  name: string;
  /** The names of the files that make a folder a project. */
  marker: RegExp;
  /** The languages whose tests it runs, as `unclaimed-tests.ts` names them. */
  languages: string[];
  testFiles: string[];
  manifests: string[];
  /** False for a manifest that only holds tools, such as a formatter's `package.json` in a Go project. */
  hasTests(files: ProjectFiles, folder?: string): boolean | Promise<boolean>;
  /** Whether the manifest in the folder `inner` is a part of this project, such as a member of its workspace. */
  includes(files: ProjectFiles, inner: string): boolean | Promise<boolean>;
  /**
   * `folder` is the project's place in the repository, and is empty at the root. `separate` are the folders below it
   * that are tested as projects of their own, and whose files are not among `files`.
   */
  recipe(files: ProjectFiles, folder: string, separate?: string[]): Recipe | Promise<Recipe>;
}
