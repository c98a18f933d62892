import { createReadStream } from 'node:fs';
import type { AgentAct, StreamReader } from '../../agents/agent.js';
import { AGENTS } from '../../agents/registry.js';
import { actsOf } from '../../agents/stream.js';
import type { TrialRecord } from '../../traces/record.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { outcomeOf } from '../../traces/results/trial-result.js';
import { chatOf, NOT_ALL_VALID, type Choice, type Found } from './chat.js';
import { contextsOf, type Context } from './contexts.js';

/** The chosen conversations of one trial. */
export async function* fromTrial(run: RunFolder, trial: string, choice: Choice): AsyncGenerator<Found, void, void> {
  const record = await run.trace(trial).read();
  run.release(trial);
  const outcome = outcomeOf(record);
  // A user's own adapter is a program, and reading a run folder must not run one.
  const agent = AGENTS.find(({ name }) => name === record.header.settings.agent);
  if (outcome === 'error' || outcome === 'unfinished') return yield { leftOut: 'trials that have no score' };
  if (choice.resolved && outcome !== 'resolved') return yield { leftOut: 'unresolved trials' };
  if (!agent?.reader) return yield { leftOut: 'trials of an agent whose stream Pawl does not read' };

  const contexts: (Context & { source: string })[] = [];
  let openSession: string | undefined;
  for (let round = 1; round <= record.standing.rounds; round++) {
    const source = `${trial}/rounds/${round}`;
    const read = wasKept(record, round) ? await readRound(run, source, agent.reader()) : 'undone';
    if (read === 'undone' || read === 'missing') {
      openSession = undefined;
      yield { leftOut: read === 'undone' ? 'rounds that were undone or sent back' : 'rounds that have no stream' };
      continue;
    }
    const fresh = contextsOf(read.prompt, read.acts).map((context) => ({ ...context, source }));
    const sessions = read.acts.flatMap((act) => (act.type === 'session' ? act.id : []));
    const spokeIn = fresh.length > 0 ? sessions.at(-1) : undefined;
    // Under the `goal` loop a round carries the last one's conversation on.
    if (openSession && sessions[0] === openSession && fresh[0]) carryOn(contexts.at(-1)!, fresh.shift()!);
    contexts.push(...fresh);
    openSession = spokeIn;
  }

  for (const { source, messages, tools, allValid, gaveUp } of contexts) {
    if (choice.resolved && gaveUp) yield { leftOut: 'conversations that the agent gave up' };
    else if (choice.validCalls && !allValid) yield NOT_ALL_VALID;
    else yield { source, chat: chatOf(messages, tools) };
  }
}

function wasKept({ header, standing, undone, jobs }: TrialRecord, round: number): boolean {
  // A replay feeds no answer forward, so its outcome is its last round's alone.
  if (header.replay) return round === standing.rounds;
  const job = jobs.byRound.get(round);
  return !undone.has(round) && (!job || job.closed?.verdict === 'kept' || job.closed?.verdict === 'idle');
}

function carryOn(earlier: Context, later: Context): void {
  earlier.messages = earlier.messages.concat(later.messages);
  earlier.allValid &&= later.allValid;
}

async function readRound(
  run: RunFolder,
  folder: string,
  reader: StreamReader,
): Promise<{ prompt: string; acts: AgentAct[] } | 'missing'> {
  const stream = await run.localCopy(`${folder}/stream.jsonl`);
  if (!stream || !(await run.store.files.has(`${folder}/prompt.md`))) return 'missing';
  const read = actsOf(reader);
  const acts: AgentAct[] = [];
  for await (const chunk of createReadStream(stream) as AsyncIterable<Buffer>) acts.push(...read(chunk));
  return { prompt: (await run.store.files.read(`${folder}/prompt.md`)).toString(), acts };
}
