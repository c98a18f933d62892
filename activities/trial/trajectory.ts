import { createReadStream } from 'node:fs';
import type { AgentAct } from '../../agents/agent.js';
import { trajectory } from '../../agents/atif.js';
import { actsOf } from '../../agents/stream.js';
import type { ModelCall } from '../../sandbox/gateway/types.js';
import { roundFile } from '../round/launch.js';
import type { TrialContext } from './context.js';

/** A longer tool output is cut, so that days of work fit one JSON document. The raw stream has all of it. */
const MAX_OUTPUT_CHARACTERS = 64 * 1024;

/** Writes the trial's prompts, acts and model calls as ATIF, Harbor's trajectory format. */
export async function writeTrajectory(context: TrialContext): Promise<void> {
  const { record, store, settings, address } = context;
  const rounds = [];
  for (let round = 1; round <= record.standing.rounds; round++) {
    const prompt = roundFile(context, round, 'prompt.md');
    if (!(await store.files.has(prompt))) continue;
    const calls = record.calls.filter((call) => call.round === round) as ModelCall[];
    rounds.push({ prompt: (await store.files.read(prompt)).toString(), acts: await actsIn(context, round), calls });
  }
  if (rounds.length === 0) return;
  const agent = { name: settings.agent, version: record.prepared?.agentVersion ?? null, model: settings.model };
  await context.deps.run.writeJson(
    `${address}/trajectory.json`,
    trajectory({ sessionId: record.sessions.get(1) ?? context.label, agent, rounds }),
  );
}

async function actsIn(context: TrialContext, round: number): Promise<AgentAct[]> {
  const path = context.agent.reader && (await context.deps.run.localCopy(roundFile(context, round, 'stream.jsonl')));
  if (!context.agent.reader || !path) return [];
  const read = actsOf(context.agent.reader());
  const acts: AgentAct[] = [];
  for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) {
    for (const act of read(chunk)) {
      acts.push(act.type === 'tool-result' ? { ...act, output: act.output.slice(0, MAX_OUTPUT_CHARACTERS) } : act);
    }
  }
  return acts;
}
