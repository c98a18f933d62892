import { parse, type SyntaxNode } from '../source/parse.js';
import {
  calleeOf,
  childrenOf,
  field,
  isCall,
  isClass,
  isDefinedBy,
  isFunction,
  isKey,
  isName,
  receiverOf,
  walk,
} from './syntax.js';
import { isSum, textOf } from './texts.js';

const ERROR_CALL = /(error|errorf|exception|warn|warning|panic|fail|invariant|assert)$|^errors\./i;
const ERROR_VARIABLE = /^\w*(msg|message|err|error)$/i;
const ERROR_STATEMENT = /^(raise|throw|assert)_statement$/;

/** A name or a text that a test could rely on. */
export interface Offer {
  /** A `property` is one that the code reads from a value that it is given, such as an option. */
  kind: 'file' | 'definition' | 'member' | 'property' | 'parameter' | 'text' | 'error';
  value: string;
  /** The class and the function that it is in, from the outside in. */
  within: string[];
  /** Its own, or for a parameter its function's. */
  signature: string | null;
  path: string;
  /** The line that it starts on. */
  line: string;
}

export interface SourceFile {
  offers: Offer[];
  /** The source of the functions and classes of each name, with the comment above them. */
  sources: Map<string, string>;
}

export async function readSourceFile(path: string, text: string): Promise<SourceFile> {
  const file: SourceFile = { offers: [], sources: new Map() };
  const lines = text.split('\n');
  await parse(path, text, (root) =>
    walk(root, (node, above) => {
      const offer = (kind: Offer['kind'], value: string, signature: string | null = null): void => {
        const line = lines[node.startPosition.row]?.trim() ?? '';
        const within = above.flatMap((scope) => (isScope(scope) ? (nameOf(scope) ?? []) : [])).reverse();
        if (kind === 'definition' || kind === 'member') if (within.at(-1) === value) within.pop();
        file.offers.push({ kind, value, within, signature, path, line });
      };
      const name = isScope(node) && nameOf(node);
      if (name) file.sources.set(name, (file.sources.get(name) ?? '') + commentAbove(node) + node.text);
      if (isName(node)) return readName(node, above, offer);
      const literal = isSum(above[0]) ? null : textOf(node);
      if (literal === null) return true;
      const isDocstring = above[0]?.type === 'expression_statement';
      if (!isDocstring && !above.some(({ type }) => type.startsWith('import_')))
        offer(above.slice(0, 5).some(makesError) ? 'error' : 'text', literal);
      return node.type !== 'concatenated_string';
    }),
  );
  return file;
}

function readName(
  node: SyntaxNode,
  above: SyntaxNode[],
  offer: (kind: Offer['kind'], value: string, signature?: string | null) => void,
): void {
  const [parent, grandparent] = above;
  if (!parent) return;
  const isParameter = parent.type === 'parameters' || /^(typed_|default_|keyword_)+parameter$/.test(parent.type);
  const enclosing = above.find((scope) => scope !== parent && isFunction(scope)) ?? null;
  if (isParameter) offer('parameter', node.text, signatureOf(enclosing));
  else if (isKey(node, above)) offer('member', node.text, signatureOf(field(parent, 'value')));
  else if (parent.type === 'export_specifier' || field(parent, 'alias')?.id === node.id) offer('definition', node.text);
  else if (isDefinedBy(node, parent)) {
    const isMember = /^(method|field|property|public_field|enum)_/.test(parent.type);
    const scope = above.find((outer) => outer !== parent && isScope(outer));
    const defined = parent.type === 'function_declarator' ? grandparent : (field(parent, 'value', 'right') ?? parent);
    if (isMember || (scope && isClass(scope))) offer('member', node.text, signatureOf(defined));
    else if (!/parameter/.test(parent.type) && (!enclosing || parent.type === 'function_declarator'))
      offer('definition', node.text, signatureOf(defined));
  } else if (receiverOf(node, parent)) {
    const isAssigned = grandparent?.type.startsWith('assignment') && field(grandparent, 'left')?.id === parent.id;
    if (isAssigned) offer('member', node.text, signatureOf(field(grandparent ?? null, 'right')));
    else if (!grandparent || !isCall(grandparent)) offer('property', node.text);
  } else if (node.type === 'shorthand_property_identifier_pattern' || parent.type === 'pair_pattern') {
    offer(enclosing ? 'property' : 'definition', node.text);
  } else if (!enclosing && /^(pattern_list|array_pattern)$/.test(parent.type)) offer('definition', node.text);
}

function isScope(node: SyntaxNode): boolean {
  return isFunction(node) || isClass(node);
}

/** A function without a name of its own has the one that it is assigned to. */
function nameOf(scope: SyntaxNode): string | null {
  const name = field(scope, 'name') ?? field(scope.parent, 'key', 'left') ?? declaredBy(scope.parent);
  return name && (/[\w$]+$/.exec(name.text)?.[0] ?? null);
}

function declaredBy(node: SyntaxNode | null): SyntaxNode | null {
  return node?.type === 'variable_declarator' ? field(node, 'name') : null;
}

/** A function or a class up to its body. Any other value is part of the implementation. */
function signatureOf(node: SyntaxNode | null | undefined): string | null {
  if (!node) return null;
  if (/^(field_declaration|\w+_signature|method_elem)$/.test(node.type) && !node.text.includes('=')) return node.text;
  const body = isScope(node) ? field(node, 'body') : null;
  if (!body) return null;
  const head = node.text.slice(0, body.startIndex - node.startIndex);
  const comments = [node, field(node, 'parameters')].flatMap(childrenOf).filter(({ type }) => type.endsWith('comment'));
  return comments
    .reduce((text, comment) => text.replace(comment.text, ''), head)
    .replace(/\s+/g, ' ')
    .replace(/ ?(:|=>)? ?$/, '');
}

function commentAbove(node: SyntaxNode): string {
  let statement = node;
  while (statement.parent?.startPosition.row === node.startPosition.row) statement = statement.parent;
  let comments = '';
  for (let above = statement.previousSibling; above?.type.endsWith('comment'); above = above.previousSibling)
    comments = `${above.text}\n${comments}`;
  return comments;
}

function makesError(node: SyntaxNode): boolean {
  if (ERROR_VARIABLE.test(field(node, 'left')?.text ?? declaredBy(node)?.text ?? '')) return true;
  return ERROR_STATEMENT.test(node.type) || (isCall(node) && ERROR_CALL.test(calleeOf(node)));
}
