// What the grammars have in common. They name most nodes alike, so one reader serves every language.
import type { SyntaxNode } from '../source/parse.js';

const FUNCTION =
  /^(function|method|constructor|generator_function|singleton_method)(_(definition|declaration|item|expression))?$|^(arrow_function|lambda|func_literal|closure_expression)$/;
const CLASS = /^(abstract_)?(class|interface|struct|enum|trait)(_(definition|declaration|item|specifier))?$/;
const CALL =
  /^(call|call_expression|new_expression|method_invocation|invocation_expression|object_creation_expression)$/;
const MEMBER = /^(attribute|(member|selector|field|member_access)_expression|field_access|method_invocation|call)$/;
const NAME = /^(\w+_)?identifier(_pattern)?$|^(constant|name)$/;

export const isFunction = (node: SyntaxNode): boolean => FUNCTION.test(node.type);
export const isClass = (node: SyntaxNode): boolean => CLASS.test(node.type);
export const isCall = (node: SyntaxNode): boolean => CALL.test(node.type);
export const isName = (node: SyntaxNode): boolean => NAME.test(node.type);

/** The first of these fields that the node has. */
export function field(node: SyntaxNode | null, ...names: string[]): SyntaxNode | null {
  for (const name of names) {
    const child = node?.childForFieldName(name);
    if (child) return child;
  }
  return null;
}

export function childrenOf(node: SyntaxNode | null): SyntaxNode[] {
  return node?.namedChildren.filter((child) => child !== null) ?? [];
}

/** Visits each named node with those above it, innermost first. `visit` returns false to pass over a node's children. */
export function walk(root: SyntaxNode, visit: (node: SyntaxNode, above: SyntaxNode[]) => boolean | void): void {
  const above: SyntaxNode[] = [];
  const waiting: [SyntaxNode, number][] = [[root, 0]];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [node, depth] = next;
    above.splice(0, above.length - depth);
    if (visit(node, above) === false) continue;
    above.unshift(node);
    for (const child of childrenOf(node).reverse()) waiting.push([child, depth + 1]);
  }
}

/** For the `b` of `a.b`, this is `a`. */
export function receiverOf(name: SyntaxNode, parent: SyntaxNode): SyntaxNode | null {
  if (!MEMBER.test(parent.type)) return null;
  const receiver = field(parent, 'object', 'operand', 'value', 'receiver', 'argument', 'expression');
  return receiver && receiver.id !== name.id ? receiver : null;
}

/** The text of what a call calls. */
export function calleeOf(call: SyntaxNode): string {
  return field(call, 'function', 'constructor', 'name', 'method', 'type')?.text ?? '';
}

/** Whether the node is the name in a definition. A variable's or a parameter's counts too. */
export function isDefinedBy(name: SyntaxNode, parent: SyntaxNode): boolean {
  if (
    isCall(parent) ||
    /^(keyword_argument|import_\w+|aliased_import|scoped_\w+|qualified_\w+|member_\w+)$/.test(parent.type)
  )
    return false;
  if (parent.type === 'assignment') return field(parent, 'left')?.id === name.id;
  return ['name', 'declarator', ...(parent.type === 'field_definition' ? ['property'] : [])].some((key) =>
    parent.childrenForFieldName(key).some((child) => child?.id === name.id),
  );
}

/** Whether the node is the key in `{ key: value }`, `{ key }` or Go's `T{Key: value}`. */
export function isKey(name: SyntaxNode, [parent, grandparent]: SyntaxNode[]): boolean {
  if (name.type === 'shorthand_property_identifier') return true;
  if (parent?.type === 'pair') return name.type === 'property_identifier';
  return grandparent?.type === 'keyed_element' && grandparent.firstNamedChild?.id === parent?.id;
}

/** A file's name without its folder and extensions. A package's main file goes by its folder. */
export function stemOf(path: string): string {
  return path.replace(/\/(__init__|index|mod)\.\w+$/, '').replace(/^.*\/|\.[^/]*$/g, '');
}
