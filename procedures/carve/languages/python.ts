import { childrenOf } from '../../../tasks/fairness/syntax.js';
import { nodesOfType, type SyntaxNode } from '../../../tasks/source/parse.js';
import type { Body, CarvedLanguage, FoundFunction } from './language.js';
import { addLines, indentAt, lineEnd, siblingStarts, describeFunction, startsLine, wholeLines } from './text.js';

const NO_CODE = /^(pass|\.\.\.|raise NotImplementedError\b.*)$/s;
/** Any other decorator may register the function somewhere. */
const PLAIN_DECORATOR = /^@(staticmethod|classmethod|(functools\.)?(lru_cache|cache)\b.*)\s*$/;
/** Importing a module calls these from outside the project, so no line of it shows that they run at import. */
const MODULE_HOOKS = ['__getattr__', '__dir__'];
const DEFINITION = /_definition$/;

export const python: CarvedLanguage = {
  stub: (label) => `raise NotImplementedError(${label})`,

  outline(root, { text, eol }) {
    const functions: FoundFunction[] = [];
    const visit = (node: SyntaxNode, prefix: string): void => {
      for (const child of childrenOf(node)) {
        const name = prefix + (child.childForFieldName('name')?.text ?? '');
        if (child.type !== 'function_definition') visit(child, child.type === 'class_definition' ? `${name}.` : prefix);
        else if (!MODULE_HOOKS.includes(name)) {
          const doc = docstringOf(child)?.text ?? '';
          functions.push({
            name,
            ...describeFunction(text, child),
            signature: signatureWithoutComments(child, text),
            doc,
            body: bodyOf(child, text, eol),
            whole: wholeOf(child, text),
          });
        }
      }
    };
    visit(root, '');

    const deferredLines = new Set<number>();
    for (const node of nodesOfType(root, ['function_definition', 'lambda'])) {
      const body = node.childForFieldName('body') ?? node;
      addLines(deferredLines, body.startPosition.row, body.endPosition.row);
    }
    return { functions, deferredLines };
  },
};

/** A comment may describe the body. Each is cut out by its position, since a default value may have the same text. */
function signatureWithoutComments(definition: SyntaxNode, text: string): string {
  const { signature } = describeFunction(text, definition);
  const start = (definition.childForFieldName('body')?.startIndex ?? text.length) - signature.length;
  return nodesOfType(definition, ['comment']).reduceRight(
    (rest, { startIndex, endIndex }) => rest.slice(0, startIndex - start) + rest.slice(endIndex - start),
    signature,
  );
}

function statementsOf(definition: SyntaxNode): SyntaxNode[] {
  return childrenOf(definition.childForFieldName('body') ?? definition).filter(({ type }) => type !== 'comment');
}

function docstringOf(definition: SyntaxNode): SyntaxNode | undefined {
  const [first] = statementsOf(definition);
  return /^(concatenated_)?string$/.test(first?.firstChild?.type ?? '') ? first : undefined;
}

/** All that follows the docstring. `null` if that is no code. */
function bodyOf(definition: SyntaxNode, text: string, eol: string): Body | null {
  const block = definition.childForFieldName('body');
  const docstring = docstringOf(definition);
  const code = statementsOf(definition).slice(docstring ? 1 : 0);
  const [first] = code;
  if (!block || !first || code.every((node) => NO_CODE.test(node.text))) return null;

  const end = lineEnd(text, block.endIndex - 1);
  const colon = definition.children.findLast((node) => node?.type === ':');
  if (startsLine(text, first.startIndex)) {
    const start = lineEnd(text, (docstring ?? colon ?? definition).endIndex);
    return { start, end, open: '', code: text.slice(start, end), close: '', indent: indentAt(text, first.startIndex) };
  }
  if (docstring || !colon) return null;
  const indent = `${indentAt(text, definition.startIndex)}    `;
  return { start: colon.endIndex, end, open: eol, code: indent + text.slice(first.startIndex, end), close: '', indent };
}

function wholeOf(definition: SyntaxNode, text: string): FoundFunction['whole'] {
  const name = definition.childForFieldName('name')?.text ?? '';
  const statement = definition.parent?.type === 'decorated_definition' ? definition.parent : definition;
  const decorators = childrenOf(statement).filter(({ type }) => type === 'decorator');
  const container = statement.parent;
  // A class needs a statement, so its first one stays.
  const isMethod = container?.parent?.type === 'class_definition' && container.firstNamedChild?.id !== statement.id;
  const isPrivate = name.startsWith('_') && !name.endsWith('_');
  if (!isPrivate || !(isMethod || container?.type === 'module')) return undefined;
  const span = decorators.every((node) => PLAIN_DECORATOR.test(node.text)) && wholeLines(text, statement);
  return span ? { ...span, scope: 'project', siblings: siblingStarts(text, statement, DEFINITION) } : undefined;
}
