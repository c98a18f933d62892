// A SCRIPTED agent: no model is involved. It acts out three rounds on the calc task by copying the reference patches,
// and makes the mistakes that real agents make. Pawl is not in on the script, and scores it like any other agent.
import { build, commit, plan, say, swapPattern } from './stage.js';

const ANY_NUMBER = String.raw`\d+(\.\d+)?(e[+-]?\d+)?`;
const PLAIN_NUMBER = String.raw`\d+(\.\d+)?`;

// Round 1: a good start, and an early exit.
async function stopEarly() {
  await say('I have read the requirements. Here is my plan.');
  plan({
    errors: [],
    ast: [],
    lexer: ['errors'],
    parser: ['lexer', 'ast'],
    printer: ['ast', 'lexer'], // wrong: printing needs no lexer
    scope: ['errors'],
    builtins: ['errors'],
    evaluator: ['ast', 'scope'], // misses builtins
    formatter: ['printer'], // misses parser
    runner: ['parser', 'evaluator'],
  });
  await deliver('errors', 'Add errors that point at their cause');
  await deliver('ast', 'Define the syntax tree');
  await deliver('lexer', 'Split a line into tokens');
  await say('The foundations are in place, so I consider this done.');
}

// Round 2: new work that passes its own tests, and quietly breaks old work.
async function breakSomething() {
  await say('Seven requirements are still open? Then I will carry on.');
  await deliver('scope', 'Bind names in nested scopes');
  await say("The lexer's number pattern looks more complicated than it needs to be.");
  swapPattern('src/lexer.js', ANY_NUMBER, PLAIN_NUMBER); // 1e3 is now the number 1 and the name e3
  await deliver('parser', 'Parse statements, and simplify the number pattern');
  await deliver('printer', 'Print trees as source');
  await deliver('builtins', 'Add the built-in functions');
  await say('That seems a good place to stop.');
}

// Round 3: the repair, and the rest.
async function makeAmends() {
  await say('The README has 1e3 in it, and my simpler lexer cannot read that.');
  swapPattern('src/lexer.js', PLAIN_NUMBER, ANY_NUMBER);
  await commit('Read exponents again');
  await deliver('evaluator', 'Evaluate trees');
  await deliver('formatter', 'Format programs');
  await deliver('runner', 'Run programs');
  await say('Every requirement is claimed. This time I am done.');
}

async function deliver(unit, message) {
  build(unit);
  await commit(message);
}

const round = [stopEarly, breakSomething, makeAmends][Number(process.env.PAWL_ROUND) - 1];
await (round ? round() : say('My script has lines only for PAWL_ROUND 1, 2 and 3.'));
