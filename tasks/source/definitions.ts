import { nodesOfType, parse, type SyntaxNode } from './parse.js';

/** The node types of functions, classes and types, in all the grammars. These count at any depth. */
const DECLARATIONS = `
  function_declaration function_definition function_expression function_item function_signature function_signature_item
  generator_function_declaration method method_declaration
  class class_declaration class_definition class_specifier abstract_class_declaration record_declaration
  struct_declaration struct_item struct_specifier enum_declaration enum_item enum_specifier
  interface_declaration trait_declaration trait_item type_alias type_alias_declaration type_item type_spec`.match(
  /\w+/g,
)!;
/** These count only at the top level of a file. */
const VARIABLES = `
  variable_declarator const_spec var_spec const_item static_item assignment variable_assignment`.match(/\w+/g)!;
/** What may lie between such a variable and the root. */
const WRAPPER = /^((lexical|variable|const|var)_declaration|var_spec_list|(export|expression)_statement)$/;
/** For Kotlin, Scala and Swift, which have no grammar here. */
const AFTER_KEYWORD = /(?<=\b(?:def|fun|class|interface|struct|enum|trait|type)[ \t]+|^(?:func|let|var) )\w+/gm;
const STRINGS = String.raw`"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;

/** The names that a source file defines for other code to use. Very short names would match by chance. */
export async function definedIn(path: string, content: string): Promise<Set<string>> {
  return new Set((await definitionsIn(path, content)).filter((name) => /^(?!__)[\w$]{3,}$/.test(name)));
}

/** The name of each definition, as often as it is defined. */
export async function definitionsIn(path: string, content: string): Promise<string[]> {
  return (await parse(path, content, namesIn)) ?? withoutCommentsAndStrings(path, content).match(AFTER_KEYWORD) ?? [];
}

export function withoutCommentsAndStrings(path: string, content: string): string {
  return content.replace(commentsAndStrings(path), ' ');
}

export function commentsAndStrings(path: string): RegExp {
  const comments = /\.(pyi?|rb|sh)$/.test(path) ? '#.*' : String.raw`//.*|/\*[^]*?(?:\*/|$)`;
  return new RegExp(`${STRINGS}|${comments}`, 'g');
}

function namesIn(root: SyntaxNode): string[] {
  const text = (node: SyntaxNode, field: string): string => node.childForFieldName(field)?.text ?? '';
  const isImport = (node: SyntaxNode): boolean => /^[^\n]*\brequire\(/.test(node.text);
  return [
    ...nodesOfType(root, DECLARATIONS)
      .filter(isVisibleDeclaration)
      .map((node) => text(node, 'name')),
    ...nodesOfType(root, VARIABLES)
      .filter((node) => isTopLevel(node) && !isImport(node))
      .map((node) => text(node, 'name') || text(node, 'left')),
    // In C and C++ a function's name is inside its declarator.
    ...nodesOfType(root, ['function_declarator']).map((node) => text(node, 'declarator').replace(/^.*::/s, '')),
    // In CommonJS an assignment defines an export or a method.
    ...nodesOfType(root, ['assignment_expression']).flatMap(
      (node) => /\b(?:exports|prototype)\.([\w$]+)$/.exec(text(node, 'left'))?.[1] ?? [],
    ),
  ];
}

function isVisibleDeclaration(node: SyntaxNode): boolean {
  // In C, `struct point` without a body uses the type.
  if (node.type.endsWith('_specifier')) return node.childForFieldName('body') !== null;
  return !node.namedChildren.some((child) => child?.type.includes('modifier') && /\bprivate\b/.test(child.text));
}

function isTopLevel({ parent }: SyntaxNode): boolean {
  return parent !== null && (WRAPPER.test(parent.type) ? isTopLevel(parent) : parent.parent === null);
}
