import { RequirementAttempt, pathList, reproducerOf } from './attempt.js';
import { failure, runProgram, success, type Answer } from './command.js';
import { withoutClaims } from './guard.js';
import { MAX_CORRECTIONS, TEST_FIRST } from './prompts.js';
import { isInContractFolder, type Workspace } from './workspace.js';

const REPRODUCE = 'Call create_reproducer with a script that fails until the requirement is met.';

/** The same work under the test-first protocol: this is `tfd`. */
export class TestFirstAttempt extends RequirementAttempt {
  override readonly system = TEST_FIRST;
  /** The reproducer, once it has failed on the code as it was. */
  private script: string | null = null;
  /** The reproducers of earlier requirements that passed before any edit. */
  private suite: string[] | undefined;
  private failedVerifications = 0;

  /** `requirements` are all those of the task. */
  constructor(
    workspace: Workspace,
    name: string,
    private readonly requirements: readonly string[],
  ) {
    super(workspace, name);
  }

  /** A second reproducer must fail without the edits too, or it could be made to fit them. */
  override async reproduce(script: string): Promise<Answer> {
    const { workspace } = this;
    const syntax = await runProgram(['sh', '-n', '-c', script], workspace.root);
    if (syntax.failed) return failure(`${syntax.text}\nThat is not a sh script. Use a here-document for other code.`);
    const edited = this.script === null ? this.start : workspace.snapshot();
    workspace.restore(this.start);
    try {
      this.suite ??= await this.passingReproducers();
      const { text, failed } = await this.check(this.reproducer, script);
      if (!failed) return failure(`${text}\nIt passes on the code as it was, so it was not kept. ${REPRODUCE}`);
      this.script = script;
      return success(`${text}\nIt fails, as it must. Now edit the code, and then call verify_fix.`);
    } finally {
      workspace.restore(edited);
      this.keepReproducer();
    }
  }

  override edit(path: string, old: string, replacement: string): Answer {
    if (this.script === null) return failure(`No edit is allowed before a reproducer has failed. ${REPRODUCE}`);
    const place = this.workspace.locate(path);
    if (isInContractFolder(place) || place.split('/').includes('.git'))
      return failure(`${path} is not yours to edit. Edit the code, or call create_reproducer for a new reproducer.`);
    return super.edit(path, old, replacement);
  }

  override async bash(command: string): Promise<Answer> {
    const { workspace } = this;
    // It is out of reach meanwhile, so that only verify_fix runs it, and each correction is counted.
    if (this.script !== null) workspace.remove(this.reproducer);
    const answer = await withoutClaims(workspace, this.requirements, () => super.bash(command)).catch((error: Error) =>
      failure(`The command could not start: ${error.message}. Give a shorter one, in plain text.`),
    );
    const undone = workspace.restore(
      this.start,
      (path) => this.script === null || (isInContractFolder(path) && path !== this.reproducer),
    );
    this.keepReproducer();
    if (undone.length === 0) return answer;
    const why = this.script === null ? `No edit is allowed yet. ${REPRODUCE}` : 'Those files are not yours to edit.';
    return failure(`${answer.text}\nIts changes to ${pathList(undone)} were undone. ${why}`);
  }

  override async verify(): Promise<Answer> {
    if (this.script === null) return failure(`There is nothing to verify. ${REPRODUCE}`);
    if (this.changes().length === 0) return failure('Nothing has changed since the reproducer failed. Edit the code.');
    let answer = await this.check(this.reproducer, this.script);
    for (const earlier of this.suite!) {
      if (answer.failed) break;
      const { text, failed } = await this.check(earlier);
      if (failed) answer = failure(`The reproducer passes, but your edits broke ${earlier}:\n${text}`);
    }
    if (!answer.failed) {
      this.ending = 'met';
      return success(`${answer.text}\nIt passes. The requirement is met.`);
    }
    const left = MAX_CORRECTIONS - this.failedVerifications++;
    if (left === 0) this.ending = 'corrections';
    const next = left > 0 ? `Correct the code, and verify again. Corrections left: ${left}.` : 'No correction is left.';
    return failure(`${answer.text}\n${next}`);
  }

  /** Only `verify_fix` ends the work, whatever the model says. */
  override noteFinalReply(): void {}

  /** Edits that were never verified could break what works. The reproducer stays. */
  override abandon(): void {
    this.workspace.restore(this.start);
    this.keepReproducer();
  }

  override state(): string {
    if (this.script === null) return `No reproducer has failed yet. ${REPRODUCE}`;
    return `Your reproducer is ${this.reproducer}. ${super.state()} The work is done when verify_fix passes.`;
  }

  private async passingReproducers(): Promise<string[]> {
    const passing: string[] = [];
    for (const path of this.requirements.map(reproducerOf)) {
      if (path !== this.reproducer && this.start.has(path) && !(await this.check(path)).failed) passing.push(path);
    }
    return passing;
  }

  /** Runs a reproducer, and undoes what it wrote: a test that makes the fix itself proves nothing. */
  private async check(path: string, script?: string): Promise<Answer> {
    const { workspace } = this;
    const before = workspace.snapshot();
    if (script !== undefined) workspace.write(path, script);
    const answer = await withoutClaims(workspace, this.requirements, () => runProgram(['sh', path], workspace.root));
    workspace.restore(before);
    return answer;
  }

  private keepReproducer(): void {
    if (this.script === null) return;
    this.workspace.remove(this.reproducer);
    this.workspace.write(this.reproducer, this.script);
  }
}
