import { join, resolve } from 'node:path';
import { shellWord } from '../../agents/shell.js';
import { InputError } from '../../dags/input-error.js';
import { loadTask } from '../../tasks/load.js';
import { GOLD, PLAN, PRD } from '../../formats/prd/task/layout.js';
import { readText } from '../../tasks/text-file.js';
import { FORMAT } from '../../traces/events.js';
import { EXIT } from '../exit.js';
import { untilInterrupted } from '../interrupt.js';
import { readRunOptions, type Flags, type RunOptions } from '../../engine/options/run-options.js';
import { chooseAgent } from '../../engine/run/choose-agent.js';
import { checkJudgeModel } from '../../engine/run/loop-settings.js';
import { BUILT_IN } from '../../engine/run/parts.js';
import { sharedSettings } from '../../engine/run/trial-settings.js';
import { printJson, warn } from '../terminal/print.js';
import { printable } from '../terminal/text.js';
import { askForComment } from './ask.js';
import { DraftFolder } from '../../engine/draft/folder.js';
import { faultsOf, revise } from '../../engine/draft/rounds.js';
import { FORMATS } from '../../engine/formats.js';

export type DraftFlags = Flags & { fromPrd?: string; comment?: string[]; accept?: boolean; json?: boolean };

/** Drafts a PRD task with its author, for as long as there is a terminal and a comment. */
export async function attendDraft(path: string, flags: DraftFlags): Promise<void> {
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

async function openDraft(path: string, flags: DraftFlags, options: RunOptions): Promise<DraftFolder> {
  const { fromPrd, comment = [] } = flags;
  if (comment.some((text) => text.trim() === ''))
    throw new InputError('--comment: it is empty. Say what the agent should change.');
  const prd = fromPrd === undefined ? null : await readText(fromPrd);
  if (prd?.trim() === '') throw new InputError(`${fromPrd}: the file is empty. Write the requirements in it.`);
  let draft = DraftFolder.find(path);
  if (!draft) {
    if (prd === null) throw new InputError(`${path}: there is no draft here. Start one with --from-prd FILE.`);
    await checkAgent(options);
    draft = DraftFolder.create(path, prd);
  }
  for (const text of comment) draft.addComment(text.trim());
  if (prd !== null && prd !== (await readText(join(path, PRD))))
    throw new InputError(`${fromPrd}: the draft has another PRD. Edit ${join(path, PRD)}, and leave --from-prd out.`);
  return draft;
}

async function checkAgent(options: RunOptions): Promise<void> {
  const agent = await chooseAgent(options, BUILT_IN.agents);
  if (!agent.custom && ['oracle', 'noop'].includes(agent.name))
    throw new InputError(`--agent: ${agent.name} cannot write a draft. Name a coding agent.`);
  await checkJudgeModel(options, (await sharedSettings(options, agent)).prices);
}

/** The draft's faults; `null` on Ctrl-C. Accepting needs no agent, unless a comment still waits for one. */
function bringUpToDate(draft: DraftFolder, options: RunOptions, accepts: boolean): Promise<string[] | null> {
  return untilInterrupted(warn, async (signal) => {
    try {
      if (accepts && draft.hasPlan && !draft.hasNewComments) return await faultsOf(draft, options, signal);
      await checkAgent(options);
      return await revise(draft, options, signal);
    } catch (error) {
      if (signal.aborted) return null;
      (error as Error).message += `\n${howToGoOn(draft)}`;
      throw error;
    }
  });
}

async function show(
  { path, state }: DraftFolder,
  { faults, accepted }: { faults: string[]; accepted: boolean },
  { judgeModel }: RunOptions,
  json = false,
): Promise<void> {
  const criteria = faults.length > 0 ? [] : (await loadTask(path, FORMATS)).units.map(({ title }) => title!);
  if (json) return printJson({ format: FORMAT, task: resolve(path), accepted, ...state, criteria, faults });
  const [word, judge] = [shellWord(path), judgeModel ? ` --judge-model ${shellWord(judgeModel)}` : ''];
  const lines = accepted
    ? [`Made the task. Its scaffold is in ${join(path, GOLD)}. Next:\n`, `  pawl run ${word} --agent oracle${judge}`]
    : faults.length > 0
      ? ['The draft is not sound:', ...faults.map((fault) => `✗ ${fault.replaceAll('\n', '\n    ')}`)]
      : [`The scaffold gets full marks on ${join(path, PLAN)}:`, ...criteria.map((metric) => `  ${metric}`)];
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
