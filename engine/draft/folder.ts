import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { AGENT_TESTS } from '../../agents/workspace-contract.js';
import { InputError } from '../../dags/input-error.js';
import type { Blobs } from '../../store/blobs.js';
import { Directory } from '../../store/directory.js';
import { remove } from '../../store/disk.js';
import { splitter, subtree, type Tree } from '../../store/tree.js';
import { DRAFT, EVALUATION, GOLD, PLAN, PRD, SOURCE } from '../../formats/prd/task/layout.js';

const stateSchema = z.object({
  rounds: z.int().nonnegative(),
  /** One is `done` once a round that was told of it has given a sound draft. */
  comments: z.array(z.object({ text: z.string(), done: z.boolean() })),
});

export function makeEmptyFolder(folder: string): void {
  if (existsSync(folder) && (!statSync(folder).isDirectory() || readdirSync(folder).length > 0))
    throw new InputError(`${folder}: it already holds something. Name a new or empty folder.`);
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw new InputError(`${folder}: it cannot be made (${(error as Error).message}). Name another folder.`);
  }
}

/** A task in the making. It always has a task's layout, so its author can read, edit and run it between rounds. */
export class DraftFolder {
  private constructor(
    readonly path: string,
    readonly state: z.infer<typeof stateSchema>,
  ) {}

  static find(path: string): DraftFolder | null {
    const file = join(path, DRAFT, 'state.json');
    if (!existsSync(file)) return null;
    try {
      return new DraftFolder(path, stateSchema.parse(JSON.parse(readFileSync(file, 'utf8'))));
    } catch {
      throw new InputError(`${file}: it cannot be read. Mend it, as {"rounds": 1, "comments": []}.`);
    }
  }

  static create(path: string, prd: string): DraftFolder {
    makeEmptyFolder(path);
    for (const name of [SOURCE, DRAFT]) mkdirSync(join(path, name), { recursive: true });
    writeFileSync(join(path, PRD), prd);
    const draft = new DraftFolder(path, { rounds: 0, comments: [] });
    draft.save();
    return draft;
  }

  get scaffold(): string {
    return join(this.path, GOLD);
  }

  get plan(): string {
    return join(this.path, PLAN);
  }

  get hasPlan(): boolean {
    return existsSync(this.plan);
  }

  get hasNewComments(): boolean {
    return this.state.comments.some(({ done }) => !done);
  }

  inDraft(...names: string[]): string {
    return join(this.path, DRAFT, ...names);
  }

  /** A command that failed is often typed again, comment and all. */
  addComment(text: string): void {
    if (this.state.comments.some((comment) => comment.text === text && !comment.done)) return;
    this.state.comments.push({ text, done: false });
    this.save();
  }

  settleComments(): void {
    for (const comment of this.state.comments) comment.done = true;
    this.save();
  }

  /** Counts a round, and gives the folder that it starts from: the task, with its scaffold back in place. */
  async beginRound(): Promise<string> {
    do this.state.rounds++;
    while (existsSync(this.runFolder));
    this.save();
    const start = this.inDraft('start');
    await remove(start);
    const copy = { recursive: true, verbatimSymlinks: true };
    for (const [from, to] of Object.entries({ [GOLD]: '.', [SOURCE]: SOURCE, [EVALUATION]: EVALUATION }))
      if (existsSync(join(this.path, from))) cpSync(join(this.path, from), join(start, to), copy);
    return start;
  }

  get runFolder(): string {
    return this.inDraft('runs', String(this.state.rounds));
  }

  /** Takes the agent's files. What they replace is kept, since the author may have edited it meanwhile. */
  async adopt(workspace: Tree, blobs: Blobs): Promise<void> {
    const scaffold = splitter((path) => [EVALUATION, PRD, AGENT_TESTS].includes(path))(workspace).rest;
    const parts = Object.entries({ [EVALUATION]: subtree(workspace, EVALUATION), [GOLD]: scaffold });
    const [next, replaced] = [this.inDraft('next'), this.inDraft('replaced', String(this.state.rounds))];
    for (const folder of [next, replaced]) mkdirSync(folder, { recursive: true });
    for (const [name, tree] of parts) await new Directory(join(next, name), blobs).restore(tree);
    for (const [name] of parts) {
      if (existsSync(join(this.path, name))) renameSync(join(this.path, name), join(replaced, name));
      renameSync(join(next, name), join(this.path, name));
    }
    for (const folder of [next, this.inDraft('start')]) await remove(folder);
  }

  private save(): void {
    writeFileSync(this.inDraft('state.new'), `${JSON.stringify(this.state, null, 2)}\n`);
    renameSync(this.inDraft('state.new'), this.inDraft('state.json'));
  }
}
