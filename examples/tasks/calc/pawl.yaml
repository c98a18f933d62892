# An interpreter in ten units. The agent sees the instruction and each requirement, but never `needs`:
# working out the order is part of the task.
instruction: |
  Build an interpreter for the calculator language that README.md describes, as plain JavaScript modules with no
  dependencies. Each requirement names one file and its named exports.

  Throughout, a position (`pos`) is an offset into one line of source, counted from 0. A mistake in a calculator
  program is thrown as a `CalcError`, with exactly the message given; in those messages, NAME, TEXT and N stand for
  the values concerned.

category: interpreters
tags: [javascript, parsing]

test: node --test --test-reporter=tap test/$PAWL_UNIT.test.js
testTimeout: 30s
agentTime: 30m
protect: [package.json]

units:
  errors:
    scope: [src/errors.js]
    requirement: |
      src/errors.js says what went wrong, and where.

      - `new CalcError(message, pos)` is an `Error` whose `name` is `CalcError`, with that `message` and `pos`.
      - `explain(error, line, lineNumber = 1)` returns three lines, with no final newline: the line number, the column
        (counted from 1) and the message; the source line; and a caret under the position, which may be one past the
        end. The caret is padded with spaces, except that a tab in the source stays a tab.

            1:5: unknown name "x"
            1 + x
                ^

  ast:
    test: false # only data, which the tests of the units that use it cover
    scope: [src/ast.js]
    requirement: |
      src/ast.js defines the syntax tree: a constructor for each kind of node, and the precedence of the operators.
      Its exports are yours to name. A node is a plain object with exactly these fields:

          { type: 'number', value }
          { type: 'variable', name, pos }           pos is that of the name
          { type: 'negate', operand }
          { type: 'binary', op, left, right, pos }  op is the operator's text, and pos its position
          { type: 'call', name, args, pos }         args is an array of nodes; pos is that of the name
          { type: 'if', test, yes, no }
          { type: 'let', name, value }              value is a node
          { type: 'fn', name, params, body }        params is an array of strings

  lexer:
    needs: [errors]
    scope: [src/lexer.js]
    requirement: |
      src/lexer.js exports `tokenize(line)`, which returns an array of tokens `{ type, text, pos }`.

      - `number`: digits, then an optional fraction, then an optional exponent: `42`, `3.14`, `1e3`, `2.5E-2`, `1e+6`.
      - `keyword`: one of `let`, `fn`, `if`, `then`, `else`, as a whole word.
      - `name`: any other run of ASCII letters, digits and `_` that does not start with a digit.
      - `symbol`: one of `== != <= >= < > + - * / % ^ ( ) , =`. The longest wins.
      - `end`: always the last token, with empty text, at the line's length.

      White space and comments give no tokens. Anything else throws `unexpected character "TEXT"` at its position.

  parser:
    needs: [lexer, ast]
    scope: [src/parser.js]
    requirement: |
      src/parser.js exports `parse(line)`, which returns the syntax tree of one statement: a `let`, an `fn` or an
      expression. A line that is blank or only a comment gives `null`.

      Operators bind as README.md says. Parentheses group, and leave no node. A sign or an `if` may start any operand
      (`2 ^ -1`), and an `else` branch reaches as far right as it can. Lists of arguments and parameters may be empty.

      The first token that does not fit throws `unexpected "TEXT"`, or `unexpected end of line`, at its position.

  printer:
    needs: [ast]
    scope: [src/printer.js]
    requirement: |
      src/printer.js exports `print(node)`, which turns a syntax tree into source text.

      - Numbers are written as `String(value)`. There is one space around a binary operator, an `=`, a `then` and an
        `else`, one after a comma, and none after a sign: `fn f(a, b) = if a < b then -a else max(a, 2)`.
      - An operand of an operator or a sign gets parentheses when it binds more loosely than that operator (an `if`
        is loosest of all), or as tightly but on the side that the operator does not group from: `(1 + 2) * 3`,
        `1 - (2 - 3)`, `(2 ^ 3) ^ 4`. Nothing else does.

  scope:
    needs: [errors]
    scope: [src/scope.js]
    requirement: |
      src/scope.js exports the class `Scope`, which binds names to values. `new Scope(parent)` takes an optional
      enclosing scope. A new scope binds nothing, not even `constructor` or `__proto__`.

      - `define(name, value)` binds a name in this scope, replacing its earlier value here. It never changes the parent.
      - `has(name)` returns whether this scope or an enclosing one binds the name.
      - `lookup(name, pos)` returns the innermost value, or throws `unknown name "NAME"` at `pos`.

  builtins:
    needs: [errors]
    scope: [src/builtins.js]
    requirement: |
      src/builtins.js holds what every program can use without defining it.

      - `CONSTANTS` is the plain object `{ pi, e }`, with the values of `Math.PI` and `Math.E`.
      - `callBuiltin(name, args, pos)` applies a function to an array of numbers. `abs`, `floor`, `round` and `sqrt`
        take one argument, `min` and `max` take two, and all work as in `Math`.

      It throws, at `pos`, `unknown function "NAME"`; `NAME takes 1 argument` or `NAME takes N arguments` when the
      count is wrong; and `NAME is not defined there` when the result would be NaN.

  evaluator:
    needs: [ast, scope, builtins]
    scope: [src/evaluator.js]
    requirement: |
      src/evaluator.js gives a syntax tree its meaning.

      - `globalScope()` returns a new scope that binds `pi` and `e`.
      - `evaluate(node, scope)` returns an expression's number. A `let` or an `fn` defines its name in that scope, and
        returns `undefined`.

      Operators work as in JavaScript, with `^` for powers and 1 or 0 for comparisons. An `if` evaluates only the
      branch that it takes. A function's body sees its parameters and the scope where it was defined, never its
      caller's, and may call itself. A call goes to the user's function of that name, or else to the built-in one.

      Errors are at the position of the node concerned: `division by zero` (for `/` and `%`), `unknown name "NAME"`,
      `unknown function "NAME"`, `NAME takes 1 argument` or `NAME takes N arguments`, `"NAME" is a function` (a user's
      function used as a variable), and `too much recursion` (more than 200 calls of user functions under way at once).
      A function's body may come from another line, so a mistake inside it takes the position of the outermost call.

  formatter:
    needs: [parser, printer]
    scope: [src/formatter.js]
    requirement: |
      src/formatter.js exports `format(program)`, which returns a program's text, tidied line by line. Lines are
      separated by `\n`, and blank ones are kept.

      - Each statement is rewritten with standard spacing and parentheses: `let  x=(1+2)*(3)` becomes
        `let x = (1 + 2) * 3`. White space at either end of a line is dropped.
      - A comment is kept, two spaces after its statement if the line has one.
      - A line with a syntax error is left exactly as it was.

  runner:
    needs: [parser, evaluator]
    scope: [src/runner.js]
    requirement: |
      src/runner.js exports `run(program)`, which runs lines separated by `\n` and returns `{ values, error }`.
      Definitions last for the rest of that program, and no longer.

      - `values` has the number of each line that is an expression, in order.
      - `error` is `null` if all went well. The first mistake stops the program, keeping the values so far, and `error`
        is then its three-line explanation. Line numbers count from 1, and include blank lines and comments.
