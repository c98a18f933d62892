// The tests build their own trees, so that a unit can pass before there is a parser.
// Wherever a node is expected, a number or a variable's name will do.
const node = (x) => {
  if (typeof x === 'number') return { type: 'number', value: x };
  return typeof x === 'string' ? variable(x) : x;
};

export const variable = (name, pos = 0) => ({ type: 'variable', name, pos });
export const negate = (operand) => ({ type: 'negate', operand: node(operand) });
export const binary = (left, op, right, pos = 0) => ({ type: 'binary', op, left: node(left), right: node(right), pos });
export const call = (name, args, pos = 0) => ({ type: 'call', name, args: args.map(node), pos });
export const when = (test, yes, no) => ({ type: 'if', test: node(test), yes: node(yes), no: node(no) });
export const define = (name, value) => ({ type: 'let', name, value: node(value) });
export const fn = (name, params, body) => ({ type: 'fn', name, params, body: node(body) });

/** What `assert.throws` should find. */
export const mistake = (message, pos) => ({ name: 'CalcError', message, pos });
