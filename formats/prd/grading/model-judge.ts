import type { z } from 'zod';
import {
  ModelCallFailed,
  type MessageImage,
  type Message,
  type ModelClient,
  type Reply,
} from '../../../agents/model/client.js';
import { findJson } from '../../../agents/model/find-json.js';
import { jsonSchemaOf } from '../../../agents/model/schema.js';
import type { Criterion } from '../task/criteria.js';
import type { Score } from '../task/labels.js';
import type { Judgment, JudgeContext } from './judgment.js';
import { fenced, MAX_MODEL_CALLS, question, SYSTEM } from './prompt.js';
import { clip } from './runs.js';
import { TOOLS, useTool, verdictSchema } from './tools.js';

const MAX_WASTED_REPLIES = 3;
const MAX_TOOL_CALLS_IN_REPLY = 8;
const MAX_TOKENS = 8192;
const ASK_AGAIN = 'Call a tool, or call `verdict` with a score and an explanation.';

type Verdict = z.infer<typeof verdictSchema>;
/** Why a reply brought nothing. */
type Waste = 'empty' | 'malformed' | 'repeated';

/** One conversation, in which a model explores the project and then scores one criterion. */
export class ModelJudge {
  private readonly messages: Message[];
  private readonly findings: string[];
  private readonly callsMade = new Set<string>();

  constructor(
    criterion: Criterion,
    evidence: string,
    private readonly client: ModelClient,
    private readonly context: JudgeContext,
  ) {
    this.messages = [{ role: 'user', text: question(criterion, evidence) }];
    this.findings = [evidence];
  }

  async judge(): Promise<Judgment> {
    const { score, explanation } = await this.converse().catch((error: unknown) => {
      const reason = this.refusalOf(error);
      if (!reason) throw error;
      return { score: null, explanation: reason };
    });
    const tools = TOOLS.map(({ name, description, input }) => ({ name, description, parameters: jsonSchemaOf(input) }));
    return {
      score: score as Score | null,
      by: score === null ? null : 'model',
      explanation: clip(explanation, 4000),
      evidence: this.findings.join('\n\n'),
      transcript: { system: SYSTEM, messages: this.messages, tools },
    };
  }

  /** A refusal that this criterion brought on must not keep the others from being judged. */
  private refusalOf(error: unknown): string | null {
    if (!(error instanceof ModelCallFailed)) return null;
    if (error.contextOverflow) return `No verdict: ${error.message}`;
    const last = this.messages.findLast(({ role }) => role === 'user');
    const isOverImage = last && 'images' in last && /image|vision|multimodal/i.test(error.message);
    return isOverImage ? `No verdict, since the model refused an image: ${error.message}` : null;
  }

  private async converse(): Promise<Verdict> {
    const { client, messages, context } = this;
    const wasted: Waste[] = [];
    for (let left = MAX_MODEL_CALLS; left > 0; left--) {
      if (left === 1) messages.push({ role: 'user', text: 'This is your last reply. Call `verdict` now.' });
      const request = { system: SYSTEM, messages, tools: TOOLS, maxTokens: MAX_TOKENS, signal: context.signal };
      const reply = await client.reply(request);
      const { text, toolCalls, reasoning } = reply;
      messages.push({ role: 'assistant', text: clip(text, 4000), toolCalls, reasoning });
      const outcome = toolCalls.length > 0 ? await this.answerCalls(reply) : this.answerText(reply);
      if (typeof outcome === 'string') wasted.push(outcome);
      else if (outcome) return outcome;
      if (wasted.length === MAX_WASTED_REPLIES) {
        const kinds = [...new Set(wasted)].join(' or ');
        return {
          score: null,
          explanation: `The model gave no verdict: ${wasted.length} of its replies were ${kinds}.`,
        };
      }
    }
    return { score: null, explanation: `The model gave no verdict in ${MAX_MODEL_CALLS} calls.` };
  }

  /** Only a reply that is JSON and nothing else counts: in prose, it may be a quotation of the project's output. */
  private answerText({ text, truncated }: Reply): Verdict | Waste {
    const said = text.replace(/^\s*<think>[^]*?(<\/think>|$)/, '').trim();
    const isJson = /^(```\w*\s*)?\{[^]*\}(\s*```)?$/.test(said);
    const found = isJson && !truncated ? findJson(said, verdictSchema) : { problem: 'That was no verdict.' };
    if ('value' in found) return found.value;
    this.messages.push({ role: 'user', text: `${found.problem}\n${ASK_AGAIN}` });
    return said ? 'malformed' : 'empty';
  }

  private async answerCalls({ toolCalls }: Reply): Promise<Verdict | Waste | null> {
    const [first] = toolCalls;
    if (toolCalls.length === 1 && first!.name === 'verdict' && !first!.problem) return first!.input as Verdict;

    const images: MessageImage[] = [];
    let waste: Waste | null = toolCalls.some(({ problem }) => problem) ? 'malformed' : 'repeated';
    for (const [index, call] of toolCalls.entries()) {
      const key = `${call.name} ${JSON.stringify(call.input)}`;
      const refusal =
        call.problem ??
        (call.name === 'verdict' ? 'Read the other results first, and then call `verdict` alone.' : null) ??
        (index >= MAX_TOOL_CALLS_IN_REPLY ? `Make ${MAX_TOOL_CALLS_IN_REPLY} calls at most in a reply.` : null);
      if (refusal) {
        this.messages.push({ role: 'tool', callId: call.id, text: refusal, isError: true });
        continue;
      }
      const { text, image } = await useTool(call, this.context);
      // The same call is progress if it shows something new.
      if (!this.callsMade.has(key + text)) waste = null;
      this.callsMade.add(key + text);
      if (image) images.push(image);
      this.findings.push(`The judge called ${key}\n${text}`);
      this.messages.push({ role: 'tool', callId: call.id, text: fenced(text) });
    }
    if (images.length > 0) this.messages.push({ role: 'user', text: 'The images, from the project:', images });
    return waste;
  }
}
