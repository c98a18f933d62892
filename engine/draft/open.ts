import { join } from 'node:path';
import { InputError } from '../../dags/input-error.js';
import { PRD } from '../../formats/prd/task/layout.js';
import { loadTask } from '../../tasks/load.js';
import { readText } from '../../tasks/text-file.js';
import { FORMATS } from '../formats.js';
import type { RunOptions } from '../options/run-options.js';
import { chooseAgent } from '../run/choose-agent.js';
import { checkJudgeModel } from '../run/loop-settings.js';
import { BUILT_IN } from '../run/parts.js';
import { sharedSettings } from '../run/trial-settings.js';
import { DraftFolder } from './folder.js';

/** Finds the draft in this folder or begins one, and adds the author's comments to it. */
export async function openDraft(
  path: string,
  { fromPrd, comment = [] }: { fromPrd?: string; comment?: string[] },
  options: RunOptions,
): Promise<DraftFolder> {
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

export async function checkAgent(options: RunOptions): Promise<void> {
  const agent = await chooseAgent(options, BUILT_IN.agents);
  if (!agent.custom && ['oracle', 'noop'].includes(agent.name))
    throw new InputError(`--agent: ${agent.name} cannot write a draft. Name a coding agent.`);
  await checkJudgeModel(options, (await sharedSettings(options, agent)).prices);
}

export async function criteriaOf(path: string): Promise<string[]> {
  return (await loadTask(path, FORMATS)).units.map(({ title }) => title!);
}
