import { parse, type SyntaxNode } from '../source/parse.js';
import {
  calleeOf,
  childrenOf,
  field,
  isCall,
  isDefinedBy,
  isFunction,
  isKey,
  isName,
  receiverOf,
  walk,
} from './syntax.js';
import { textOf } from './texts.js';

const ERROR_CHECK = /raises|throw|reject|warns|error|\berr\b|exc|message|\bmsg\b|\bstr\(e\b|stderr/i;
const BINDING =
  /^(\w*parameters?|\w+_pattern|pattern_list|as_pattern_target|import_clause|namespace_import|catch_clause)$/;

/** A name or a text in a test file. */
export interface Use {
  /** An `error` is a text in a statement that looks at an error. */
  kind: 'import' | 'module' | 'name' | 'member' | 'key' | 'keyword' | 'text' | 'error';
  value: string;
  /** An import's module, a member's receiver, or the function that is given a keyword or a key. */
  of: string;
  /** The title of the test that it is in. */
  test: string | null;
}

export interface TestFile {
  path: string;
  text: string;
  titles: Set<string>;
  uses: Use[];
  /** The variables, functions and classes that the file defines. */
  ownNames: Set<string>;
  /** The methods and fields that it defines. */
  ownMembers: Set<string>;
  /** The module that each imported name comes from. */
  imports: Map<string, string>;
}

/** A file that no grammar fits, such as a snapshot, is read as lines of expected text. */
export async function readTestFile(path: string, text: string): Promise<TestFile> {
  const reader = new TestReader(path, text);
  const isParsed = await parse(path, text, (root) => {
    walk(root, (node, above) => reader.read(node, above));
    return true;
  });
  if (!isParsed)
    reader.uses = [...new Set(text.split('\n'))].map((value) => ({ kind: 'text', value, of: '', test: null }));
  return reader;
}

class TestReader implements TestFile {
  readonly titles = new Set<string>();
  uses: Use[] = [];
  readonly ownNames = new Set<string>();
  readonly ownMembers = new Set<string>();
  readonly imports = new Map<string, string>();
  private readonly titlesByNode = new Map<number, string>();

  constructor(
    readonly path: string,
    readonly text: string,
  ) {}

  read(node: SyntaxNode, above: SyntaxNode[]): boolean {
    const title = above.some(({ id }) => this.titlesByNode.has(id)) ? null : titleOf(node);
    if (title) {
      this.titles.add(title);
      this.titlesByNode.set(node.id, title);
    }
    const use = (kind: Use['kind'], value: string, of = ''): void => {
      const test = above.map(({ id }) => this.titlesByNode.get(id)).find(Boolean) ?? null;
      this.uses.push({ kind, value, of, test });
    };
    if (isName(node)) this.readName(node, above, use);
    const text = node.type === 'word' ? node.text : textOf(node);
    if (text === null) return true;
    if (moduleOf(above) === text) use('module', text);
    else if (!isDescription(node, above)) use(looksAtError(above) ? 'error' : 'text', text);
    return node.type !== 'concatenated_string';
  }

  private readName(
    node: SyntaxNode,
    above: SyntaxNode[],
    use: (kind: Use['kind'], value: string, of?: string) => void,
  ): void {
    const [parent, grandparent] = above;
    if (!parent) return;
    const { text } = node;
    const module = moduleOf(above);
    const receiver = receiverOf(node, parent);
    const callee = (): string => calleeOf(above.find(isCall) ?? node);
    if (receiver) {
      const isSet = grandparent?.type.startsWith('assignment') && field(grandparent, 'left')?.id === parent.id;
      if (isSet && /^(self|this|cls)$/.test(receiver.text)) this.ownMembers.add(text);
      else use('member', text, receiver.text);
    } else if (module !== null) {
      this.imports.set(text, module);
      const isAlias = field(parent, 'alias')?.id === node.id;
      if (isAlias || /^(import_clause|namespace_import|variable_declarator)$/.test(parent.type))
        this.ownNames.add(text);
      else use('import', text, module);
    } else if (parent.type === 'keyword_argument' && field(parent, 'name')?.id === node.id)
      use('keyword', text, callee());
    else if (isKey(node, above)) use('key', text, callee());
    else if (node.type === 'shorthand_property_identifier_pattern' || field(parent, 'key')?.id === node.id) {
      use('member', text);
      this.ownNames.add(text);
    } else if (isDefinedBy(node, parent) || isBound(node, above)) {
      const isMember = /^(method|field|public_field)_/.test(parent.type) || isInClassBody(above);
      (isMember ? this.ownMembers : this.ownNames).add(text);
    } else use('name', text);
  }
}

/** A test is a function named as one, or a call with a fixed title and a function. */
function titleOf(node: SyntaxNode): string | null {
  const definition = node.type === 'decorated_definition' ? field(node, 'definition') : node;
  if (definition && isFunction(definition))
    return /^(test|Example).*/i.exec(field(definition, 'name')?.text ?? '')?.[0] ?? null;
  if (!isCall(node) || !/^(test|it)(\.\w+)?$/.test(calleeOf(node))) return null;
  const first = field(node, 'arguments')?.firstNamedChild;
  const title = first && textOf(first);
  return title && !/[{%$\\#]/.test(title) ? title : null;
}

/** The module of the import, or of the declaration with a `require`, that the node is in. */
function moduleOf(above: SyntaxNode[]): string | null {
  for (const node of above.slice(0, 5)) {
    if (isFunction(node)) break;
    if (node.type === 'import_from_statement') return field(node, 'module_name')?.text ?? '';
    if (node.type === 'import_statement' || node.type === 'import_spec') {
      const source = field(node, 'source', 'path');
      return source
        ? textOf(source)
        : (above.find(({ type }) => /^(dotted_name|aliased_import)$/.test(type))?.text.split(' ')[0] ?? '');
    }
    const value = node.type === 'variable_declarator' ? field(node, 'value') : isCall(node) ? node : null;
    const required = value && /^(?:await )?(?:require|import)\(['"]([^'"]+)['"]\)$/.exec(value.text);
    if (required) return required[1] ?? '';
  }
  return null;
}

function isBound(node: SyntaxNode, [parent, grandparent]: SyntaxNode[]): boolean {
  if (!parent || field(parent, 'value', 'right', 'type')?.id === node.id) return false;
  if (BINDING.test(parent.type) || field(parent, 'parameter', 'pattern')?.id === node.id) return true;
  if (parent.type.startsWith('for_')) return field(parent, 'left')?.id === node.id;
  return parent.type === 'expression_list' && field(grandparent ?? null, 'left')?.id === parent.id;
}

function isInClassBody(above: SyntaxNode[]): boolean {
  return (
    above.slice(1).find((node) => isFunction(node) || node.type === 'class_definition')?.type === 'class_definition'
  );
}

/** Docstrings, tests' titles and the messages of failed assertions are for people. */
function isDescription(node: SyntaxNode, [parent, call]: SyntaxNode[]): boolean {
  if (parent?.type === 'expression_statement') return true;
  if (parent?.type === 'assert_statement') return parent.firstNamedChild?.id !== node.id;
  if (!parent || !call || !isCall(call)) return false;
  const callee = calleeOf(call);
  if (/^[tb]\.(Error|Fatal|Log|Skip|Run)f?$|^pytest\.(skip|fail)$/.test(callee)) return true;
  const position = childrenOf(parent).findIndex(({ id }) => id === node.id);
  if (/^(test|it|describe|suite|context|\w+\.test)\b/.test(callee))
    return position === 0 && childrenOf(parent).some(isFunction);
  return position === 2 && /^\w+\.(\w*equals?|same|is|throws)$/i.test(callee);
}

function looksAtError(above: SyntaxNode[]): boolean {
  const statement = above.find(({ type }) => /_statement$|^with_clause$|^decorator$|^command$/.test(type));
  return ERROR_CHECK.test(statement?.text ?? '');
}
