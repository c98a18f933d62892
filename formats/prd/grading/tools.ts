import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import type { MessageImage, Tool, ToolCall } from '../../../agents/model/client.js';
import { shellWord } from '../../../agents/shell.js';
import type { JudgeContext } from './judgment.js';
import { clip, describeRun, outputFile, runSteps, succeeded } from './runs.js';

const RESULT_CHARACTERS = 8000;
const MAX_IMAGE_BYTES = 3.5 * 2 ** 20;
const IMAGE_TYPES = { '89504e47': 'png', ffd8ff: 'jpeg', '47494638': 'gif', '52494646.{8}57454250': 'webp' };

const path = z.string().min(1).describe("From the project's root");
const command = z.string().min(1).describe("A shell command, run in the project's root");

export const verdictSchema = z.object({
  score: z.number().int().min(0).max(2).nullable(),
  explanation: z.string().trim().min(1),
});

export const TOOLS: Tool[] = [
  { name: 'list', description: 'List a folder.', input: z.object({ path: path.optional() }) },
  {
    name: 'read',
    description: 'Read up to 200 lines of a text file.',
    input: z.object({ path, line: z.number().int().min(1).optional().describe('The first line to read') }),
  },
  { name: 'run', description: 'Run a command. All that it starts ends with it.', input: z.object({ command }) },
  {
    name: 'type',
    description: 'Start a program on a terminal, and type these lines to it, one at each prompt.',
    input: z.object({ command, lines: z.array(z.string()) }),
  },
  { name: 'look', description: 'Look at a PNG, JPEG, GIF or WebP image.', input: z.object({ path }) },
  { name: 'verdict', description: 'Give the score, and end.', input: verdictSchema },
];

interface Arguments {
  path?: string;
  line?: number;
  command?: string;
  lines?: string[];
}

/** Every tool works inside the sandbox, so no path leads to the host. */
export async function useTool(
  { name, input }: ToolCall,
  context: JudgeContext,
): Promise<{ text: string; image?: MessageImage }> {
  const { path = '.', line = 1, command = '', lines } = input as Arguments;
  const file = shellWord(path.replace(/^-/, './-'));
  if (name === 'look') return look(file, context);
  const reading = { list: `ls -lAp ${file}`, read: `sed -n '${line},${line + 199}p' ${file}` }[name];
  const typed = lines?.map((text) => `${text}\n`).join('') ?? null;
  const run = await runSteps([{ command: reading ?? command, input: typed }], context);
  return { text: reading ? clip(run.output, RESULT_CHARACTERS) : describeRun(run, RESULT_CHARACTERS) };
}

async function look(file: string, context: JudgeContext): Promise<{ text: string; image?: MessageImage }> {
  const run = await runSteps([{ command: `head -c ${MAX_IMAGE_BYTES + 1} ${file}`, input: null }], context);
  if (!succeeded(run)) return { text: clip(run.output, RESULT_CHARACTERS) };
  const bytes = await readFile(outputFile(context));
  const start = bytes.toString('hex', 0, 12);
  const type = Object.entries(IMAGE_TYPES).find(([magic]) => new RegExp(`^${magic}`).test(start))?.[1];
  if (!type) return { text: 'It is not a PNG, JPEG, GIF or WebP image.' };
  if (bytes.length > MAX_IMAGE_BYTES) return { text: 'The image is too large. Make a smaller copy in /tmp.' };
  return { text: 'The image follows.', image: { mediaType: `image/${type}`, base64: bytes.toString('base64') } };
}
