import { anthropic } from './anthropic.js';
import { chat } from './chat.js';
import { gemini } from './gemini.js';
import { responses } from './responses.js';
import { modelServer, type Move } from './server.js';

export const PROTOCOLS = [anthropic, responses, chat, gemini];

/** A model for each protocol. */
export const MODELS = ['claude-sonnet-4-5', 'gpt-5', 'local-model', 'gemini-2.5-pro'];

/** A server of every protocol that makes these moves in order, and then repeats the last. A string is said. */
export function scriptedModel(...moves: (Move | string)[]) {
  let made = 0;
  return modelServer(PROTOCOLS, () => {
    const move = moves[Math.min(made++, moves.length - 1)];
    return typeof move === 'string' ? { say: move } : move;
  });
}
