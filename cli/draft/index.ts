import { resolve } from 'node:path';
import { EXIT } from '../exit.js';
import { untilInterrupted } from '../interrupt.js';
import { readRunOptions, type Flags, type RunOptions } from '../../engine/options/run-options.js';
import { printJson, warn } from '../terminal/print.js';
import { askForComment } from './ask.js';
import { printable, shellWord } from '../../engine/text.js';
import { checkAgent, criteriaOf, openDraft } from '../../engine/draft/open.js';
import type { DraftFolder } from '../../engine/draft/folder.js';
import { faultsOf, revise } from '../../engine/draft/rounds.js';

export type DraftFlags = Flags & { fromPrd?: string; comment?: string[]; accept?: boolean; json?: boolean };

/** Drafts a PRD task with its author, for as long as there is a terminal and a comment. */
export async function start(path: string, flags: DraftFlags): Promise<void> {
  const options = await readRunOptions(flags);
  const draft = await openDraft(path, flags, options);
  const canAsk = !flags.json && process.stdin.isTTY && process.stderr.isTTY;
  for (let accepts = flags.accept ?? false; ;) {
    const faults = await bringUpToDate(draft, options, accepts);
    if (faults === null) return leave(draft);
    const accepted = accepts && faults.length === 0;
    await show(draft, { faults, accepted }, options, flags.json);
    process.exitCode = faults.length > 0 ? EXIT.gateFailed : EXIT.ok;
    if (accepted) return;

    const answer = canAsk && !flags.accept ? await askForComment(draft.inDraft('unsent.txt')) : '';
    if (answer === null) return leave(draft);
    if (answer === '') return warn(howToGoOn(draft));
    accepts = answer.toLowerCase() === 'accept';
    if (!accepts) draft.addComment(answer);
  }
}

/** The draft's faults; `null` on Ctrl-C. Accepting needs no agent, unless a comment still waits for one. */
function bringUpToDate(draft: DraftFolder, options: RunOptions, accepts: boolean): Promise<string[] | null> {
  return untilInterrupted(warn, async (signal) => {
    try {
      if (accepts && draft.hasPlan && !draft.hasNewComments) return await faultsOf(draft, { options, signal, warn });
      await checkAgent(options);
      return await revise(draft, { options, signal, warn });
    } catch (error) {
      if (signal.aborted) return null;
      (error as Error).message += `\n${howToGoOn(draft)}`;
      throw error;
    }
  });
}

async function show(
  { path, state, scaffold, plan }: DraftFolder,
  { faults, accepted }: { faults: string[]; accepted: boolean },
  { judgeModel }: RunOptions,
  json = false,
): Promise<void> {
  const criteria = faults.length > 0 ? [] : await criteriaOf(path);
  if (json) return printJson({ format: 1, task: resolve(path), accepted, ...state, criteria, faults });
  const [word, judge] = [shellWord(path), judgeModel ? ` --judge-model ${shellWord(judgeModel)}` : ''];
  const lines = accepted
    ? [`Made the task. Its scaffold is in ${scaffold}. Next:\n`, `  pawl run ${word} --agent oracle${judge}`]
    : faults.length > 0
      ? ['The draft is not sound:', ...faults.map((fault) => `✗ ${fault.replaceAll('\n', '\n    ')}`)]
      : [`The scaffold gets full marks on ${plan}:`, ...criteria.map((metric) => `  ${metric}`)];
  for (const line of lines.flatMap((text) => text.split('\n'))) console.log(printable(line));
}

function leave(draft: DraftFolder): void {
  warn(`Interrupted. ${howToGoOn(draft)}`);
  process.exitCode = EXIT.interrupted;
}

function howToGoOn({ path }: DraftFolder): string {
  const command = `pawl init ${shellWord(path)}`;
  return `The draft and your comments are kept. With the same flags, go on with \`${command} [--comment TEXT]\`, or end with \`${command} --accept\`.`;
}
