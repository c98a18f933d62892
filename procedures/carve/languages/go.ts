import { childrenOf } from '../../../tasks/fairness/syntax.js';
import { nodesOfType, type SyntaxNode } from '../../../tasks/source/parse.js';
import type { CarvedLanguage, FoundFunction, RequiredImport } from './language.js';
import { addLines, bracedBody, lineEnd, siblingStarts, describeFunction, wholeLines } from './text.js';

const DEFINITION = /^(function|method|type)_declaration$/;
/** What is called in these packages may be a type or a generic function, neither of which is a value. */
const KNOWN_VALUES: Record<string, string> = {
  cmp: 'Less[int]',
  maps: 'Clone[map[int]int]',
  math: 'Pi',
  net: 'ParseIP',
  os: 'Exit',
  reflect: 'TypeOf',
  slices: 'Clone[[]int]',
  time: 'Now',
  unsafe: 'Sizeof(0)',
};

export const go: CarvedLanguage = {
  stub: (label) => `panic(${label})`,
  resolvesNamesEarly: true,

  outline(root, { text, eol }) {
    const functions: FoundFunction[] = [];
    const deferredLines = new Set<number>();
    for (const node of childrenOf(root)) {
      const [own, block] = [node.childForFieldName('name')?.text ?? '', node.childForFieldName('body')];
      const receiver = node.childForFieldName('receiver');
      if (!block || (!receiver && own === 'init')) continue;
      addLines(deferredLines, node.startPosition.row, node.endPosition.row);
      const span = /^[\p{Ll}_]/u.test(own) && own !== 'main' && wholeLines(text, node);
      functions.push({
        name: receiver ? `${nodesOfType(receiver, ['type_identifier'])[0]?.text}.${own}` : own,
        ...describeFunction(text, node),
        body: bracedBody(text, eol, node, block, '\t'),
        whole: span ? { ...span, scope: 'project', siblings: siblingStarts(text, node, DEFINITION) } : undefined,
      });
    }
    for (const { startPosition, endPosition } of nodesOfType(root, ['func_literal']))
      addLines(deferredLines, startPosition.row + 1, endPosition.row - 1);

    const last = nodesOfType(root, ['import_declaration']).at(-1);
    const required = nodesOfType(root, ['import_spec']).flatMap((spec) => requiredImport(root, spec) ?? []);
    return { functions, deferredLines, imports: last && { end: lineEnd(text, last.endIndex), required } };
  },
};

/** `null` for an import that the file never names, such as a blank one. */
function requiredImport(root: SyntaxNode, spec: SyntaxNode): RequiredImport | null {
  const path = spec.childForFieldName('path')?.text.slice(1, -1) ?? '';
  const folder = path.replace(/[/.]v\d+$/, '').replace(/.*\//, '');
  const name = spec.childForFieldName('name')?.text ?? folder.replace(/^go[-.]|[-.]go$|-/g, '');
  const uses = nodesOfType(root, ['qualified_type', 'selector_expression']).filter(
    ({ firstChild }) => firstChild?.text === name,
  );
  const type = uses.find(({ type, parent }) => type === 'qualified_type' && parent?.type !== 'generic_type');
  const values = uses.filter(({ type }) => type === 'selector_expression');
  const value = values.find(({ parent }) => parent?.type !== 'call_expression') ?? values[0];
  const usedAt = uses.map(({ startIndex }) => startIndex);
  if (uses.length > 0 && Object.hasOwn(KNOWN_VALUES, path))
    return { usedAt, use: `var _ = ${name}.${KNOWN_VALUES[path]}` };
  if (type) return { usedAt, use: `var _ *${type.text}` };
  return value ? { usedAt, use: `var _ = ${value.text}` } : null;
}
