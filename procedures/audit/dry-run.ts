import { Blobs } from '../../store/blobs.js';
import { FolderStorage } from '../../store/storage.js';
import { withTemporaryFolder } from '../../store/temporary-folder.js';
import { leavesOf } from '../../store/tree.js';
import { chooseRecipe } from '../../tasks/history/choose-recipe.js';
import { CommitTrees } from '../../tasks/history/commit-trees.js';
import type { Repository } from '../../tasks/history/repository.js';
import type { TestOptions } from '../history/plan.js';
import { TestFiles } from '../history/test-files.js';
import { recognitionOf, type Recognition } from './recognition.js';

export interface DryRun extends Recognition {
  testFiles: string[];
}

/** Says how a commit or a tree would be tested, and runs nothing of it. */
export function dryRun(
  repository: Repository,
  revision: string,
  options: TestOptions & { mount?: string[] },
): Promise<DryRun> {
  const { test = null, setup = null, build = null, reports = [], mount = [] } = options;
  return withTemporaryFolder('pawl-dry-run-', async (scratch) => {
    const blobs = new Blobs(new FolderStorage(scratch));
    const tree = await new CommitTrees(repository, blobs).of(revision);
    const recipe = await chooseRecipe(tree, blobs, { test, setup, build, reports, hasMounts: mount.length > 0 });
    const testFiles = new TestFiles(options.testFiles ?? []);
    const paths = [...leavesOf(testFiles.of(tree))].map(([path]) => path).sort();
    return { ...recognitionOf(tree, recipe, testFiles), testFiles: paths };
  });
}
