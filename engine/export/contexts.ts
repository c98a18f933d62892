import type { AgentAct, OfferedTool } from '../../agents/agent.js';
import { turnsOf } from '../../agents/atif-turns.js';
import { assistantMessage, type ChatMessage } from './chat.js';

/** What a model had before it, from one fresh start to the next. */
export interface Context {
  messages: ChatMessage[];
  tools: OfferedTool[];
  allValid: boolean;
  /** The agent gave up the requirement that this context worked on. */
  gaveUp: boolean;
}

interface Stretch {
  acts: AgentAct[];
  afterCompaction: boolean;
  gaveUp: boolean;
}

/** A round's contexts. One whose stream does not show how it began is given the round's prompt. */
export function contextsOf(prompt: string, acts: readonly AgentAct[]): Context[] {
  return stretchesOf(acts).flatMap(({ acts, gaveUp }) => {
    const opening = acts.find((act) => act.type === 'context');
    const messages: ChatMessage[] = opening ? [] : [{ role: 'user', content: prompt }];
    let allValid = true;
    for (const { told, texts, tools } of turnsOf(acts)) {
      // A call that was cut off has no result, and fine-tuning tools refuse such a call.
      const answered = tools.filter(({ result }) => result);
      if (answered.length === 0 && tools.length > 0) continue;
      allValid &&= answered.every(({ result }) => result!.valid === true);
      messages.push(
        ...told.map(({ source, message }) => ({ role: source, content: message })),
        assistantMessage(texts.join('\n\n'), answered),
        ...answered.map(({ id, result }) => ({ role: 'tool' as const, tool_call_id: id, content: result!.output })),
      );
    }
    const spoke = messages.some((message) => message.role === 'assistant' && (message.content || message.tool_calls));
    return spoke ? [{ messages, tools: opening?.tools ?? [], allValid, gaveUp }] : [];
  });
}

function stretchesOf(acts: readonly AgentAct[]): Stretch[] {
  const stretches: Stretch[] = [{ acts: [], afterCompaction: false, gaveUp: false }];
  let session: string | undefined;
  for (const act of acts) {
    const last = stretches.at(-1)!;
    const begins = act.type === 'context' || (act.type === 'session' && act.id !== session);
    if (act.type === 'session') session = act.id;
    if (act.type === 'compaction' || (begins && last.acts.length > 0)) {
      stretches.push({ acts: [], afterCompaction: act.type === 'compaction', gaveUp: false });
    }
    if (act.type === 'gave-up') {
      const first = stretches.findLastIndex(({ afterCompaction }) => !afterCompaction);
      for (const stretch of stretches.slice(first)) stretch.gaveUp = true;
    } else if (act.type !== 'compaction' && !('subagent' in act && act.subagent)) {
      stretches.at(-1)!.acts.push(act);
    }
  }
  return stretches;
}
