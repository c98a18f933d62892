import { z } from 'zod';
import { GIVE_UP_REASONS } from '../../dags/steps.js';
import type { AgentAct, StreamReader } from '../agent.js';
import { readerOf } from '../stream.js';

const text = z.string();
const object = z.record(text, z.unknown());
const response = text.optional();

const Act: z.ZodType<AgentAct> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('session'), id: text }),
  z.object({
    type: z.literal('context'),
    system: text,
    prompt: text,
    tools: z.array(z.object({ name: text, description: text, parameters: object })),
  }),
  z.object({ type: z.literal('message'), text, response }),
  z.object({ type: z.literal('reminder'), text }),
  z.object({ type: z.literal('tool-call'), id: text, name: text, input: object, response }),
  z.object({ type: z.literal('tool-result'), id: text, output: text, failed: z.boolean(), valid: z.boolean() }),
  z.object({ type: z.literal('compaction') }),
  z.object({ type: z.literal('gave-up'), reason: z.enum(GIVE_UP_REASONS) }),
]);

/** The built-in agent prints acts as they are, so they need only be checked. */
export function builtInReader(): StreamReader {
  return readerOf(Act, (act) => [act]);
}
