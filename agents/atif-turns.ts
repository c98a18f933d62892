import type { AgentAct, Origin } from './agent.js';

export interface ToolUse {
  id: string;
  name: string;
  input: Record<string, unknown>;
  /** Missing if the round was cut off first. */
  result?: { output: string; failed: boolean; valid?: boolean };
}

/** One response of the model, with what its tool calls gave. */
export interface Turn {
  response: string | undefined;
  /** What the agent's own program told the model just before. */
  told: { source: 'system' | 'user'; message: string }[];
  texts: string[];
  tools: ToolUse[];
}

/** Groups a round's acts by their response. Where the stream names none, a turn lasts until a tool answers. */
export function turnsOf(acts: AgentAct[]): Turn[] {
  const turns: Turn[] = [];
  const open = new Map<string | undefined, Turn>();
  const unanswered = new Map<string, ToolUse>();
  const told: Turn['told'] = [];

  const turnOf = ({ response, turn: ownId }: Origin): Turn => {
    const id = response ?? ownId;
    const turn = open.get(id) ?? { response, told: told.splice(0), texts: [], tools: [] };
    if (!open.has(id)) turns.push(turn);
    open.set(id, turn);
    return turn;
  };

  for (const act of acts) {
    if (act.type === 'message') {
      turnOf(act).texts.push(act.text);
    } else if (act.type === 'tool-call') {
      const tool = { id: act.id, name: act.name, input: act.input };
      turnOf(act).tools.push(tool);
      unanswered.set(act.id, tool);
    } else if (act.type === 'tool-result') {
      const tool = unanswered.get(act.id);
      if (tool) tool.result = { output: act.output, failed: act.failed, valid: act.valid };
      unanswered.delete(act.id);
      open.delete(undefined);
    } else if (act.type === 'turn-end') {
      open.clear();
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
