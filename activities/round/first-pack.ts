import { constants, existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileInside } from '../../store/confined.js';
import { fromText } from '../../store/names.js';
import { OWNER_ALL, remove, statOf, withAccess } from '../../store/disk.js';
import { FIRST_PACK } from './git-repository.js';

/** git reads a pack once it finds its index, so that comes last. */
const PARTS = ['.pack', '.idx'];

export function isOfFirstPack(path: string): boolean {
  return path.startsWith(`${FIRST_PACK}.`) && path !== `${FIRST_PACK}.keep`;
}

/**
 * The first commit's pack is a second copy of the starting files. So the store never gets it: a restore point names
 * the tree that it was made from, and a worker keeps a spare here, out of the agent's reach, or makes it again.
 */
export class SparePack {
  constructor(
    private readonly folder: string,
    private readonly workspace: string,
  ) {}

  /** The tree that it was made from; `null` if there is no spare. */
  get tree(): string | null {
    return (existsSync(this.folder) && readdirSync(this.folder).find((name) => name !== 'draft')) || null;
  }

  /** From a repository that has just been made. */
  async take(tree: string): Promise<void> {
    const draft = join(this.folder, 'draft');
    await remove(this.folder);
    mkdirSync(draft, { recursive: true });
    for (const part of this.isWanted ? PARTS : [])
      await copy(join(this.workspace, FIRST_PACK + part), join(draft, part));
    renameSync(draft, join(this.folder, tree));
  }

  /** Into a repository that has just been restored, unless the agent had done away with the pack. */
  async putBack(): Promise<void> {
    const spare = join(this.folder, this.tree!);
    if (!this.isWanted || readdirSync(spare).length === 0) return;
    const pack = join(this.workspace, FIRST_PACK);
    const packs = fromText(dirname(pack));
    await withAccess(packs, statOf(packs)!, OWNER_ALL, async () => {
      for (const part of PARTS) await copy(join(spare, part), pack + part);
    });
  }

  private get isWanted(): boolean {
    return fileInside(this.workspace, `${FIRST_PACK}.keep`) !== undefined;
  }
}

/** It never writes through a link. */
function copy(from: string, to: string): Promise<void> {
  return copyFile(from, to, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
}
