import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { claimFile, CLAIMS, PLANS, requirementFiles, REQUIREMENTS } from '../../agents/workspace-contract.js';
import { makePlaces, placesIn, type Places } from '../../sandbox/sandbox.js';
import { entryAt, fileInside } from '../../store/confined.js';
import { Directory } from '../../store/directory.js';
import { namesIn, remove, removeEntry } from '../../store/disk.js';
import { fromText } from '../../store/names.js';
import { EMPTY_TREE, splitter, subtree, treeOf, underlay, type PathTest, type Tree } from '../../store/tree.js';
import { slugOf } from '../../tasks/task.js';
import { isBookkeeping } from '../trial/bookkeeping.js';
import { isOfFirstPack, SparePack } from './first-pack.js';
import { initRepository } from './git-repository.js';
import type { TrialContext } from '../trial/context.js';

/** The agent's workspace and home folder on this worker. */
export class AgentFolders {
  readonly places: Places;
  private readonly workspace: Directory;
  private readonly home: Directory;
  private readonly spare: SparePack;
  private readonly splitBookkeeping = splitter(isBookkeeping);
  private readonly notInRestorePoints: PathTest = (path, isFolder) =>
    isBookkeeping(path.split('/', 1)[0]!) ? isOfFirstPack(path) : this.context.isIgnored(path, isFolder);

  constructor(private readonly context: TrialContext) {
    this.places = placesIn(context.agentSide.folder);
    this.workspace = new Directory(this.places.workspace, context.store.blobs);
    this.home = new Directory(this.places.home, context.store.blobs);
    this.spare = new SparePack(join(context.agentSide.folder, 'spare'), this.places.workspace);
  }

  /** Keeps the folders as they are if this worker has them and no rollback came since, and otherwise rebuilds them from the store. */
  async ensure(): Promise<void> {
    const marker = join(this.context.agentSide.folder, 'ready');
    const version = String(this.context.record.rewoundAt || '');
    if (!existsSync(marker)) await remove(this.context.agentSide.folder);
    else if (readFileSync(marker, 'utf8') === version) return;
    await this.rebuild();
    writeFileSync(marker, version);
  }

  /** Before each start of the agent. The exchange folder itself stays, since a container may have it mounted. */
  async tidy(): Promise<void> {
    const { exchange } = makePlaces(this.context.agentSide.folder);
    for (const name of namesIn(fromText(exchange))) await removeEntry(`${fromText(exchange)}/${name}`);
    for (const name of [PLANS, CLAIMS]) {
      if (!entryAt(join(this.places.workspace, name))) mkdirSync(join(this.places.workspace, name));
    }
    if (this.context.task.staged) await this.showStage();
  }

  /** Writes the requirements that are new in this round. A claim that was written before its requirement does not count. */
  private async showStage(): Promise<void> {
    const { workspace } = this.places;
    const { shownTask, settings, record } = this.context;
    for (const slug of shownTask.units.filter(({ id }) => !record.claims.has(id)).map(slugOf)) {
      const isNew = !fileInside(workspace, `${REQUIREMENTS}/${slug}.yaml`);
      if (isNew && fileInside(workspace, claimFile(slug))) await remove(join(workspace, claimFile(slug)));
    }
    for (const [name, text] of requirementFiles(shownTask, settings))
      await this.writeIfMissing(REQUIREMENTS, `${REQUIREMENTS}/${name}`, text);
  }

  snapshot(): Promise<Tree> {
    return this.workspace.scan(this.context.isLeftOut);
  }

  /** What a snapshot leaves out and the agent's next process needs: its repository, claims, plan and home folder. */
  async restorePoint(): Promise<Tree> {
    const workspace = await this.workspace.scan(this.notInRestorePoints);
    return treeOf([
      ['workspace', this.splitBookkeeping(workspace).matched],
      ['home', await this.home.scan()],
      ['start', await this.context.store.trees.load(this.spare.tree!)],
    ]);
  }

  /** The files are the newest snapshot's even if the restore point is older, or the agent would seem to undo work. */
  private async rebuild(): Promise<void> {
    const { record, store, isIgnored } = this.context;
    const { workspace, home } = record.prepared!;
    const ignored = splitter(isIgnored)(await store.trees.load(workspace)).matched;
    const files = underlay(await store.trees.load(record.lastSnapshot!.tree), ignored);
    const point = record.restorePoint ? await store.trees.load(record.restorePoint) : EMPTY_TREE;
    const bookkeeping = subtree(point, 'workspace');
    if (bookkeeping.entries.has('.git')) {
      const start = subtree(point, 'start');
      if (this.spare.tree !== (await store.trees.save(start))) await this.beginRepository(start);
      await this.workspace.restore(underlay(files, bookkeeping));
      await this.spare.putBack();
    } else await this.beginRepository(underlay(files, bookkeeping));
    await this.home.restore(record.restorePoint ? subtree(point, 'home') : await store.trees.load(home));
    await this.restoreClaims();
  }

  private async beginRepository(start: Tree): Promise<void> {
    await this.workspace.restore(start);
    await initRepository(this.places.workspace);
    await this.spare.take(await this.context.store.trees.save(start));
  }

  private async restoreClaims(): Promise<void> {
    const { task, record } = this.context;
    for (const unit of task.units.filter(({ id }) => record.claims.has(id)).map(slugOf))
      await this.writeIfMissing(CLAIMS, claimFile(unit), '# Claimed earlier.\n');
  }

  /** It writes through no link that the agent left in the place of the file or of its folder. */
  private async writeIfMissing(folder: string, path: string, text: string): Promise<void> {
    const { workspace } = this.places;
    if (fileInside(workspace, path)) return;
    if (!entryAt(join(workspace, folder))?.isDirectory()) await remove(join(workspace, folder));
    mkdirSync(join(workspace, folder), { recursive: true });
    await remove(join(workspace, path));
    writeFileSync(join(workspace, path), text);
  }
}
