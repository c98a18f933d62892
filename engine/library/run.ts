import { withDefaults, type Flags } from '../options/run-options.js';
import { RUN_SETTINGS, type Given } from '../options/run-settings.js';
import { settingsInFlags } from '../options/settings.js';
import { saveReport } from '../report/write.js';
import { createRun } from '../run/create-run.js';
import { finishRun } from '../run/finish-run.js';
import type { Parts } from '../run/parts.js';
import { planRun, selectForRun } from '../run/plan-run.js';
import { reopenRun } from '../run/reopen-run.js';
import { InputError } from '../../dags/input-error.js';
import { quote, suggest } from '../../tasks/wording.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { printable } from '../text.js';
import type { ResumeOptions, Run, RunOptions } from './options.js';
import { partsOf } from './own-parts.js';
import { runFolders } from '../folders/run-folders.js';

/** A fleet's workers would not have the user's parts, and a library sets no exit code. */
const ONLY_FOR_THE_COMMAND = ['store', 'testers', 'workerTimeout', 'metrics', 'failUnder'];

/** The documented default for a caller that gives no `onMessage`. */
const toStandardError = (text: string): void => void process.stderr.write(`${printable(text)}\n`);

export async function run({ readers, signal, onMessage = toStandardError, ...given }: RunOptions): Promise<Run> {
  const parts = partsOf({ ...given, readers });
  const keys = Object.keys(RUN_SETTINGS).filter((key) => !ONLY_FOR_THE_COMMAND.includes(key));
  const named = { ...given, agent: nameOf(given.agent), sandbox: nameOf(given.sandbox) };
  const options = withDefaults(checkOptions(named, keys));
  const plan = await planRun(await selectForRun([], options, onMessage), options, parts, onMessage);
  return finish(await createRun(plan, onMessage), parts, { signal, onMessage });
}

export async function resume(
  folder: string,
  { agent, sandbox, readers, signal, onMessage = toStandardError, ...given }: ResumeOptions,
): Promise<Run> {
  const parts = partsOf({ agent, sandbox, readers });
  const { concurrency, maxRunCost } = checkOptions(given, ['concurrency', 'maxRunCost']);
  const run = await runFolders.open(folder);
  if (await run.procedure()) throw new InputError(`${folder}: it holds no agent's trials. Use \`pawl resume\`.`);
  await reopenRun(run, maxRunCost, onMessage);
  return finish(run, parts, { concurrency, signal, onMessage });
}

async function finish(
  run: RunFolder,
  parts: Parts,
  { concurrency, signal, onMessage }: ResumeOptions & Required<Pick<ResumeOptions, 'onMessage'>>,
): Promise<Run> {
  const { result, halt, open } = await finishRun(run, parts, { concurrency, signal, onProgress: onMessage });
  await saveReport(run.path, result, onMessage);
  const why = halt !== null && halt !== 'key-refused' ? halt : signal?.aborted ? 'signal' : null;
  return { folder: run.path, result, paused: open ? why : null };
}

function nameOf(part: string | { name: string } | undefined): string | undefined {
  return typeof part === 'object' ? part.name : part;
}

/** The caller may have no types, so each option is checked by the schema that checks its flag. */
function checkOptions(options: Flags, keys: string[]): Given {
  const unknown = Object.keys(options).find((key) => !keys.includes(key));
  if (unknown === undefined) return settingsInFlags(RUN_SETTINGS, options);
  throw new InputError(
    `unknown option ${quote(unknown)}. ${suggest(unknown, keys, 'docs/project/library.md lists the options.')}`,
  );
}
