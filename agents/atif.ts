import { groupBy, sumBy } from '../dags/collections.js';
import type { ModelCall } from '../sandbox/gateway/types.js';
import type { AgentAct } from './agent.js';
import { type ModelTurn, turnsOf } from './atif-turns.js';

interface TrajectoryInput {
  sessionId: string;
  agent: { name: string; version: string | null; model: string | null };
  rounds: { prompt: string; acts: AgentAct[]; calls: ModelCall[] }[];
}

/** The format wants at least one step. */
const NO_ROUND = { source: 'system', message: 'The trial ended before its first round.' };

/** A trial in Harbor's Agent Trajectory Interchange Format. Each round is a user step, and then the agent's steps. */
export function trajectory({ sessionId, agent, rounds }: TrajectoryInput): object {
  const uniqueId = uniqueIds();
  const told = rounds.flatMap(({ prompt, acts, calls }) => {
    const turns = turnsOf(acts);
    const behind = callsBehind(turns, calls);
    const agentSteps = turns.flatMap((turn, index) => [...turn.told, agentStep(turn, behind[index], uniqueId)]);
    // A stream that shows its contexts shows the prompt in them.
    const showsPrompt = turns[0]?.told[0]?.source === 'system';
    return showsPrompt ? agentSteps : [{ source: 'user', message: prompt }, ...agentSteps];
  });
  const steps = (told.length > 0 ? told : [NO_ROUND]).map((step, index) => ({ step_id: index + 1, ...step }));
  return {
    schema_version: 'ATIF-v1.7',
    session_id: sessionId,
    agent: {
      name: agent.name,
      version: agent.version ?? 'unknown',
      ...(agent.model !== null && { model_name: agent.model }),
    },
    steps,
    final_metrics: { ...totals(rounds.flatMap(({ calls }) => calls)), total_steps: steps.length },
  };
}

/** The model call behind each turn: by its id, or by order if the stream names none and shows a turn for each. */
function callsBehind(turns: ModelTurn[], calls: ModelCall[]): (ModelCall | undefined)[] {
  if (turns.every(({ response }) => response === undefined)) {
    const ownCalls = calls.filter(({ compaction }) => !compaction);
    return ownCalls.length === turns.length ? ownCalls : [];
  }
  // Calls that share an id are taken in order.
  const byId = groupBy<ModelCall, string | null | undefined>(calls, ({ id }) => id);
  return turns.map(({ response }) => byId.get(response)?.shift());
}

function agentStep({ texts, tools }: ModelTurn, call: ModelCall | undefined, uniqueId: (id: string) => string): object {
  const uses = tools.map((tool) => ({ ...tool, id: uniqueId(tool.id) }));
  const toolCalls = uses.map(({ id, name, input }) => ({ tool_call_id: id, function_name: name, arguments: input }));
  const results = uses.flatMap(({ id, result }) =>
    result ? { source_call_id: id, content: result.output, ...(result.failed && { extra: { failed: true } }) } : [],
  );
  return {
    source: 'agent',
    message: texts.join('\n\n'),
    ...(toolCalls.length > 0 && { tool_calls: toolCalls }),
    ...(results.length > 0 && { observation: { results } }),
    ...(call && { model_name: call.model, metrics: metrics(call) }),
  };
}

/** Some agents count their tool calls afresh in each round. */
function uniqueIds(): (id: string) => string {
  const taken = new Set<string>();
  return (id) => {
    let unique = id;
    while (taken.has(unique)) unique += `-${taken.size + 1}`;
    taken.add(unique);
    return unique;
  };
}

function metrics({ inputTokens, outputTokens, cachedTokens, cost }: ModelCall): object {
  return {
    prompt_tokens: inputTokens,
    completion_tokens: outputTokens,
    cached_tokens: cachedTokens,
    ...(cost !== null && { cost_usd: cost }),
  };
}

/** Of every call, whether or not a step shows it. */
function totals(calls: ModelCall[]): object {
  return {
    total_prompt_tokens: sumBy(calls, (call) => call.inputTokens),
    total_completion_tokens: sumBy(calls, (call) => call.outputTokens),
    total_cached_tokens: sumBy(calls, (call) => call.cachedTokens),
    ...(calls.every(({ cost }) => cost !== null) && { total_cost_usd: sumBy(calls, (call) => call.cost ?? 0) }),
  };
}
