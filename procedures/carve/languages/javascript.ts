import { posix } from 'node:path';
import { childrenOf } from '../../../tasks/fairness/syntax.js';
import { nodesOfType, type SyntaxNode } from '../../../tasks/source/parse.js';
import type { Body, CarvedLanguage, FoundFunction } from './language.js';
import { addLines, bracedBody, indentAt, siblingStarts, describeFunction, wholeLines } from './text.js';

const DECLARATIONS = ['function_declaration', 'generator_function_declaration', 'method_definition'];
const FUNCTIONS = [...DECLARATIONS, 'function_expression', 'generator_function', 'arrow_function'];
/** Expressions that hand a function on to the name that it gets, as in `const sum = memoize(() => {})`. */
const PASSES_ON = /^(arguments|(parenthesized|as|satisfies|binary|ternary|call)_expression)$/;
const STATEMENT = /^(function_declaration|lexical_declaration|class_declaration|export_statement|method_definition)$/;

/** JavaScript and TypeScript. */
export const javascript: CarvedLanguage = {
  stub: (label) => `throw new Error(${label});`,
  // The whole stack shows whether a module was being loaded.
  beforeProbe: 'Error.stackTraceLimit = 200; ',

  outline(root, { path, text, eol }) {
    const functions: FoundFunction[] = [];
    const { name: stem, dir } = posix.parse(path);
    const fileName = stem === 'index' && dir ? posix.basename(dir) : stem;
    const visit = (node: SyntaxNode, prefix: string): void => {
      for (const child of childrenOf(node)) {
        const isFunction = FUNCTIONS.includes(child.type);
        const hasMembers = child.type === 'object' || /^(abstract_)?class(_declaration)?$/.test(child.type);
        const name = isFunction || hasMembers ? nameOf(child) : null;
        if (!isFunction || name === null) visit(child, name ? `${prefix}${name}.` : prefix);
        else {
          const body = bodyOf(child, text, eol);
          functions.push({
            name: prefix + (name || fileName),
            ...describeFunction(text, child, functions.at(-1)?.end),
            body,
            whole: wholeOf(child, text),
          });
        }
      }
    };
    visit(root, '');

    const deferredLines = new Set<number>();
    for (const node of nodesOfType(root, FUNCTIONS)) {
      const { type, startPosition: from, endPosition: to } = node.childForFieldName('body') ?? node;
      // The lines of a block's braces also hold the code around it, which may be a call.
      const margin = type === 'statement_block' && to.row > from.row ? 1 : 0;
      addLines(deferredLines, from.row + margin, to.row - margin);
    }
    return { functions, deferredLines };
  },
};

/** It is empty for what a module exports without a name. It is `null` for a callback, or a wrapper that is called at once. */
function nameOf(node: SyntaxNode): string | null {
  const own = node.childForFieldName('name')?.text;
  if (own && (DECLARATIONS.includes(node.type) || node.type.includes('class'))) return own;
  let value = node;
  for (let outer = node.parent; outer && PASSES_ON.test(outer.type); outer = outer.parent) {
    const callee = outer.childForFieldName('function');
    if (callee && (callee.id === value.id || nodesOfType(callee, FUNCTIONS).length > 0)) return null;
    value = outer;
  }
  const holder = value.parent;
  if (holder?.type === 'export_statement') return own ?? '';
  if (!/^(variable_declarator|assignment_expression|pair|(public_)?field_definition)$/.test(holder?.type ?? ''))
    return null;
  const target = ['name', 'left', 'key', 'property'].map((field) => holder?.childForFieldName(field)).find(Boolean);
  const name = (target?.text ?? '').replace(/^(module\.)?exports\b\.?|\.prototype\b|['"]/g, '').replace(/\s+/g, ' ');
  return name || (own ?? '');
}

function bodyOf(node: SyntaxNode, text: string, eol: string): Body | null {
  const body = node.childForFieldName('body');
  if (!body) return null;
  if (body.type === 'statement_block') return bracedBody(text, eol, node, body, '  ');
  const outer = indentAt(text, node.startIndex);
  const start = node.children.find((child) => child?.type === '=>')?.endIndex ?? body.startIndex;
  const indent = `${outer}  `;
  const code = `${indent}return ${body.text};${eol}`;
  return { start, end: body.endIndex, open: ` {${eol}`, code, close: `${outer}}`, indent };
}

function wholeOf(node: SyntaxNode, text: string): FoundFunction['whole'] {
  const declaration = node.parent?.type === 'variable_declarator' ? node.parent.parent : null;
  const statement = declaration?.namedChildCount === 1 ? declaration : node;
  const name = node.childForFieldName('name')?.text ?? '';
  const isPrivateMethod =
    statement.parent?.type === 'class_body' &&
    (/^[#_]/.test(name) || /^private\b/.test(node.text)) &&
    nodesOfType(statement.parent, ['decorator']).length === 0;
  // An exported function is inside an export statement, and `module.exports` names what it exports.
  const isLocal = /^(program|statement_block)$/.test(statement.parent?.type ?? '');
  const span = (isLocal || isPrivateMethod) && wholeLines(text, statement);
  if (!span) return undefined;
  // Nothing may come between an overload and its function.
  const siblings = nodesOfType(statement.parent ?? statement, ['function_signature', 'method_signature']).length
    ? []
    : siblingStarts(text, statement, STATEMENT);
  return { ...span, scope: name.startsWith('_') && !isLocal ? 'project' : 'file', siblings };
}
