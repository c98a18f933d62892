import type { AgentAct } from './agent.js';

interface ToolUse {
  id: string;
  name: string;
  input: Record<string, unknown>;
  /** Missing if the round was cut off first. */
  result?: { output: string; failed: boolean };
}

/** One response of the model, with what its tool calls gave. */
export interface Turn {
  response: string | undefined;
  texts: string[];
  tools: ToolUse[];
}

/** Groups a round's acts by their response. Where the stream names none, a turn lasts until a tool answers. */
export function turnsOf(acts: AgentAct[]): Turn[] {
  const turns: Turn[] = [];
  const open = new Map<string | undefined, Turn>();
  const unanswered = new Map<string, ToolUse>();

  const turnOf = (response: string | undefined): Turn => {
    const turn = open.get(response) ?? { response, texts: [], tools: [] };
    if (!open.has(response)) turns.push(turn);
    open.set(response, turn);
    return turn;
  };

  for (const act of acts) {
    if (act.type === 'message') {
      turnOf(act.response).texts.push(act.text);
    } else if (act.type === 'tool-call') {
      const tool = { id: act.id, name: act.name, input: act.input };
      turnOf(act.response).tools.push(tool);
      unanswered.set(act.id, tool);
    } else if (act.type === 'tool-result') {
      const tool = unanswered.get(act.id);
      if (tool) tool.result = { output: act.output, failed: act.failed };
      unanswered.delete(act.id);
      open.delete(undefined);
    }
  }
  return turns;
}
