import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Directory } from '../../store/directory.js';
import { remove } from '../../store/disk.js';
import type { Tree } from '../../store/tree.js';
import { hostGit } from '../round/git-repository.js';
import type { TrialContext } from '../trial/context.js';

export type Patched = { tree: Tree } | { unit: string; refusal: string };

/** Applies gold patches to the starting workspace. git writes nothing outside the folder, and through no link. */
export class GoldPatcher {
  private readonly directory: Directory;

  private constructor(
    private readonly context: TrialContext,
    private readonly start: Tree,
    private readonly folder: string,
    /** The file of each patch that is not blank. */
    private readonly patches: Map<string, string>,
  ) {
    this.directory = new Directory(join(folder, 'workspace'), context.store.blobs);
  }

  static async open(context: TrialContext, start: Tree, gold = context.task.gold): Promise<GoldPatcher> {
    const folder = join(context.tester.folder, 'gold');
    const patches = new Map<string, string>();
    await remove(folder);
    mkdirSync(folder, { recursive: true });
    for (const [index, [unit, blob]] of gold.entries()) {
      if ((await context.store.blobs.get(blob)).toString().trim() === '') continue;
      patches.set(unit, join(folder, `${index}.diff`));
      await context.store.blobs.copyTo(blob, patches.get(unit)!);
    }
    return new GoldPatcher(context, start, folder, patches);
  }

  has(unit: string): boolean {
    return this.patches.has(unit);
  }

  /** The workspace with these units' patches, in this order; or the first that does not apply. */
  async apply(units: readonly string[]): Promise<Patched> {
    const patched = units.filter((unit) => this.has(unit));
    await this.directory.restore(this.start);
    // One call is far quicker than one for each patch, but only those say which patch is at fault.
    if (patched.length > 0 && (await this.refusalOf(patched))) {
      await this.directory.restore(this.start);
      for (const unit of patched) {
        const refusal = await this.refusalOf([unit]);
        if (refusal) return { unit, refusal };
      }
    }
    return { tree: await this.directory.scan(this.context.isLeftOut) };
  }

  private async refusalOf(units: readonly string[]): Promise<string | null> {
    const files = units.map((unit) => this.patches.get(unit)!);
    const git = hostGit(this.directory.path)({ reject: false });
    const { failed, stderr, shortMessage } = await git`git apply --whitespace=nowarn ${files}`;
    return failed ? (stderr.trim().split('\n').at(-1) || shortMessage!).replace(/^error: /, '') : null;
  }
}
