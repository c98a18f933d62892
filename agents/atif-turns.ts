import type { AgentAct, Origin } from './agent.js';

export interface TurnToolCall {
  id: string;
  name: string;
  input: Record<string, unknown>;
  /** Missing if the round was cut off first. */
  result?: { output: string; failed: boolean; valid?: boolean };
}

/** One response of the model, with what its tool calls gave. */
export interface ModelTurn {
  response: string | undefined;
  /** What the agent's own program told the model just before. */
  told: { source: 'system' | 'user'; message: string }[];
  texts: string[];
  tools: TurnToolCall[];
}

/**
 * Groups a round's acts by their response. Where the stream names none, a turn lasts until a tool answers. Only a
 * conversation's latest turn is open, since some servers use an id again.
 */
export function turnsOf(acts: AgentAct[]): ModelTurn[] {
  const turns: ModelTurn[] = [];
  /** By subagent. */
  const open = new Map<string | undefined, { id: string | undefined; turn: ModelTurn }>();
  const unanswered = new Map<string, { tool: TurnToolCall; subagent: string | undefined }>();
  const told: ModelTurn['told'] = [];

  const turnOf = ({ response, turn: ownId, subagent }: Origin): ModelTurn => {
    const id = response ?? ownId;
    const latest = open.get(subagent);
    if (latest && latest.id === id) return latest.turn;
    const turn = { response, told: told.splice(0), texts: [], tools: [] };
    turns.push(turn);
    open.set(subagent, { id, turn });
    return turn;
  };

  for (const act of acts) {
    if (act.type === 'message') {
      turnOf(act).texts.push(act.text);
    } else if (act.type === 'tool-call') {
      const tool = { id: act.id, name: act.name, input: act.input };
      turnOf(act).tools.push(tool);
      unanswered.set(act.id, { tool, subagent: act.subagent });
    } else if (act.type === 'tool-result') {
      const { tool, subagent } = unanswered.get(act.id) ?? {};
      if (tool) tool.result = { output: act.output, failed: act.failed, valid: act.valid };
      unanswered.delete(act.id);
      if (open.get(subagent)?.id === undefined) open.delete(subagent);
    } else if (act.type === 'turn-end') {
      open.delete(undefined);
    } else if (act.type === 'context') {
      told.push({ source: 'system', message: act.system }, { source: 'user', message: act.prompt });
      open.clear();
    } else if (act.type === 'reminder') {
      told.push({ source: 'user', message: act.text });
      open.clear();
    }
  }
  return turns;
}
