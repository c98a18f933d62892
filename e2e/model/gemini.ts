import { sendEvents, type Move, type Protocol } from './server.js';
import { offersShell, toolCalls } from './tools.js';

const toolsOf = (body) =>
  (body.tools ?? [])
    .flatMap((tool) => tool.functionDeclarations ?? tool.function_declarations ?? [])
    .map(({ name, parameters, parametersJsonSchema }) => ({ name, parameters: parametersJsonSchema ?? parameters }));

function partsFor(move: Move, body) {
  if ('say' in move) return [{ text: move.say }];
  return toolCalls(move, toolsOf(body)).map(({ name, input }) => ({ functionCall: { name, args: input } }));
}

/** Gemini's `generateContent` and `streamGenerateContent`. */
export const gemini: Protocol = {
  route: /\/models\/[^/]+:(generateContent|streamGenerateContent)/,
  read(body) {
    const parts = body.contents.filter(({ role }) => role !== 'model').flatMap((content) => content.parts);
    return {
      prompt: parts.flatMap((part) => part.text ?? []).join('\n'),
      results: parts
        .flatMap((part) => part.functionResponse ?? part.function_response ?? [])
        .map(({ response }) => JSON.stringify(response)),
      hasTools: offersShell(toolsOf(body)),
    };
  },
  write(response, { move, usage, id, body, url }) {
    const reply = {
      responseId: id,
      modelVersion: /\/models\/([^/]+):/.exec(url)[1],
      candidates: [{ index: 0, content: { role: 'model', parts: partsFor(move, body) }, finishReason: 'STOP' }],
      usageMetadata: {
        promptTokenCount: usage.input,
        candidatesTokenCount: usage.output,
        cachedContentTokenCount: usage.cached,
        totalTokenCount: usage.input + usage.output,
      },
    };
    if (url.includes(':streamGenerateContent')) sendEvents(response, [reply]);
    else response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
  },
};
