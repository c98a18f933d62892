import { z } from 'zod';
import type { Tool, ToolCall } from '../model/client.js';
import type { RequirementAttempt } from './attempt.js';
import { clipOutput, failure, type Answer } from './command.js';
import { findFiles, searchCode, viewFile } from './reading.js';

interface Runnable extends Tool {
  run(attempt: RequirementAttempt, input: unknown): Answer | Promise<Answer>;
}

function tool<Shape extends z.ZodRawShape>(
  name: string,
  description: string,
  shape: Shape,
  run: (attempt: RequirementAttempt, input: z.infer<z.ZodObject<Shape>>) => Answer | Promise<Answer>,
): Runnable {
  return { name, description, input: z.object(shape), run };
}

const text = z.string().min(1);
const line = z.int().positive().nullish();

export const AGENT_TOOLS: readonly Runnable[] = [
  tool(
    'search_code',
    'Lists the lines that hold this text, in any case. file_pattern is a glob, such as *.py or src/**.',
    { query: text, file_pattern: z.string().nullish() },
    ({ workspace }, { query, file_pattern }) => searchCode(workspace, query, file_pattern),
  ),
  tool(
    'find_files',
    'Lists the files that match a glob, or all files.',
    { pattern: z.string().nullish() },
    ({ workspace }, { pattern }) => findFiles(workspace, pattern),
  ),
  tool(
    'view_file',
    'Shows a file, or a range of its lines. Lines count from 1.',
    { file_path: text, start_line: line, end_line: line },
    ({ workspace }, { file_path, start_line, end_line }) => viewFile(workspace, file_path, start_line, end_line),
  ),
  tool(
    'create_reproducer',
    'Saves and runs a POSIX sh script that exits with 0 only if the requirement is met. Use a here-document for another language.',
    { script_code: text },
    (attempt, { script_code }) => attempt.reproduce(script_code),
  ),
  tool(
    'edit_file_replace',
    'Replaces old_str, which must occur exactly once in the file. An empty old_str makes a new file.',
    { file_path: text, old_str: z.string(), new_str: z.string() },
    (attempt, { file_path, old_str, new_str }) => attempt.edit(file_path, old_str, new_str),
  ),
  tool(
    'run_bash',
    'Runs a shell command, and gives its exit code and output. What it leaves running is ended.',
    { command: text },
    (attempt, { command }) => attempt.bash(command),
  ),
  tool('verify_fix', 'Runs the reproducer again.', {}, (attempt) => attempt.verify()),
];

/** For a call that fits its tool's schema. */
export async function runTool(attempt: RequirementAttempt, { name, input }: ToolCall): Promise<Answer> {
  if (attempt.ending) return failure('Not run: the work on this requirement is over.');
  try {
    const { text, failed } = await AGENT_TOOLS.find((tool) => tool.name === name)!.run(attempt, input);
    return { text: clipOutput(text), failed };
  } catch (error) {
    // The file system's refusals, such as a path through a file, are the model's to mend.
    if (!(error instanceof Error && 'code' in error)) throw error;
    return failure(`${error.message}. Check the arguments, and call ${name} again.`);
  }
}
