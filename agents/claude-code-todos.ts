import { z } from 'zod';
import type { TodoItem } from './agent.js';

const Request = z.discriminatedUnion('tool', [
  z.object({ tool: z.literal('TodoWrite'), todos: z.array(z.object({ content: z.string() })) }),
  z.object({ tool: z.literal('TaskCreate'), subject: z.string() }),
  z.object({
    tool: z.literal('TaskUpdate'),
    taskId: z.string(),
    subject: z.string().optional(),
    status: z.string().optional(),
    addBlockedBy: z.array(z.string()).default([]),
    addBlocks: z.array(z.string()).default([]),
  }),
]);
type Request = z.infer<typeof Request>;

const Created = z.object({ task: z.object({ id: z.string() }) });
const Refused = z.object({ success: z.literal(false) });

/** Claude Code's to-do list, rebuilt from its tool calls. A call counts only once its result confirms it. */
export class ClaudeCodeTodos {
  readonly #requests = new Map<string, Request>();
  #tasks = new Map<string, { text: string; needs: Set<string> }>();

  request(call: string, tool: string, input: Record<string, unknown>): void {
    const request = Request.safeParse({ ...input, tool }).data;
    if (request) this.#requests.set(call, request);
  }

  /** The whole list, if this call edited it. */
  confirm(call: string, result: unknown): TodoItem[] | null {
    const request = this.#requests.get(call);
    this.#requests.delete(call);
    if (!request || !this.#apply(request, result)) return null;
    return [...this.#tasks].map(([id, { text, needs }]) => ({
      id,
      text,
      needs: [...needs].filter((need) => need !== id && this.#tasks.has(need)),
    }));
  }

  #apply(request: Request, result: unknown): boolean {
    switch (request.tool) {
      case 'TodoWrite':
        this.#tasks = new Map(
          request.todos.map(({ content }, index) => [String(index + 1), { text: content, needs: new Set() }]),
        );
        return true;

      case 'TaskCreate': {
        const created = Created.safeParse(result).data;
        if (created) this.#tasks.set(created.task.id, { text: request.subject, needs: new Set() });
        return created !== undefined;
      }

      case 'TaskUpdate': {
        const task = this.#tasks.get(request.taskId);
        if (!task || Refused.safeParse(result).success) return false;
        if (request.status === 'deleted') return this.#tasks.delete(request.taskId);
        task.text = request.subject ?? task.text;
        for (const blocker of request.addBlockedBy) task.needs.add(blocker);
        for (const blocked of request.addBlocks) this.#tasks.get(blocked)?.needs.add(request.taskId);
        return true;
      }
    }
  }
}
