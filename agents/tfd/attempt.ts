import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { createTwoFilesPatch } from 'diff';
import { listed } from '../../tasks/wording.js';
import { AGENT_TESTS } from '../workspace-contract.js';
import { failure, runProgram, success, type Answer } from './command.js';
import { REACT } from './prompts.js';
import { changesBetween, isInContractFolder, type Snapshot, type Workspace } from './workspace.js';

const BASH_OR_SH = 'command -v bash >/dev/null && exec bash -c "$1"; exec sh -c "$1"';
const MAX_NAMED = 10;

export const reproducerOf = (name: string): string => `${AGENT_TESTS}/${name}.sh`;
export const pathList = (paths: string[]): string => listed(paths, MAX_NAMED);

/** The work on one requirement, with no protocol: this is `react`. */
export class RequirementAttempt {
  readonly system: string = REACT;
  ending: 'met' | 'corrections' | null = null;
  protected readonly start: Snapshot;
  protected readonly reproducer: string;

  constructor(
    readonly workspace: Workspace,
    name: string,
  ) {
    this.start = workspace.snapshot();
    this.reproducer = reproducerOf(name);
  }

  reproduce(script: string): Promise<Answer> {
    this.workspace.write(this.reproducer, script);
    return this.verify();
  }

  edit(path: string, old: string, replacement: string): Answer {
    const { workspace } = this;
    if (/^\.\.(\/|$)/.test(workspace.locate(path))) return failure(`${path} is outside the repository. Edit in it.`);
    const text = workspace.read(path);
    if (old === '') {
      if (text !== '' && existsSync(resolve(workspace.root, path)))
        return failure(`${path} exists. Give the text to replace as old_str.`);
      workspace.write(path, replacement);
      return success(`Made ${path}.`);
    }
    if (text === null) return failure(`There is no file ${path}. To make it, give an empty old_str.`);
    // Writing it back would damage the bytes that could not be read.
    if (text.includes('\ufffd')) return failure(`${path} is not UTF-8 text. Change it with run_bash.`);
    const at = text.indexOf(old);
    if (at < 0) return failure(`old_str is not in ${path}. Copy it exactly, without view_file's line numbers.`);
    if (text.includes(old, at + 1)) return failure(`old_str is in ${path} more than once. Add the lines around it.`);
    workspace.write(path, text.slice(0, at) + replacement + text.slice(at + old.length));
    return success(`Edited ${path}.`);
  }

  bash(command: string): Promise<Answer> {
    return runProgram(['sh', '-c', BASH_OR_SH, 'sh', command], this.workspace.root);
  }

  async verify(): Promise<Answer> {
    if (this.workspace.read(this.reproducer) === null)
      return failure('There is no reproducer. Call create_reproducer.');
    return runProgram(['sh', this.reproducer], this.workspace.root);
  }

  /** The model has replied with text, and called no tool. */
  noteFinalReply(): void {
    if (this.changes().length > 0) this.ending = 'met';
  }

  /** The requirement is given up. With no protocol, the work stays as it is. */
  abandon(): void {}

  /** Where the work stands, for the model. */
  state(): string {
    const changes = this.changes();
    return changes.length > 0 ? `You have changed ${pathList(changes)}.` : 'You have changed nothing yet.';
  }

  diff(): string {
    const now = this.workspace.snapshot();
    const side = (snapshot: Snapshot, prefix: string, path: string): { name: string; text: string } => {
      const copy = snapshot.get(path);
      const text = (copy && this.workspace.read(copy)) ?? '';
      return { name: copy ? `${prefix}/${path}` : '/dev/null', text: text.includes('\0') ? '' : text };
    };
    const patches = this.changes(now).map((path) => {
      const [before, after] = [side(this.start, 'a', path), side(now, 'b', path)];
      const patch = createTwoFilesPatch(before.name, after.name, before.text, after.text);
      return patch.replace(/^=+\n/, () => `diff --git a/${path} b/${path}\n`);
    });
    return patches.join('');
  }

  protected changes(now = this.workspace.snapshot()): string[] {
    return changesBetween(this.start, now).filter((path) => !isInContractFolder(path));
  }
}
