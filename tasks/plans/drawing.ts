import { DOT_HEADER, readDot } from './dot.js';
import type { ParsedPlan } from './draft.js';
import { MERMAID_HEADER, readMermaid } from './mermaid.js';

/** The DOT or Mermaid graph among the lines, if there is one. */
export function readDrawing(lines: string[]): ParsedPlan | null {
  const text = lines.join('\n');
  const isDot = DOT_HEADER.test(text);
  if (!isDot && !lines.some((line) => MERMAID_HEADER.test(line))) return null;
  const plan = isDot ? { ...readDot(text), warnings: [] } : readMermaid(lines);
  return { ...plan, format: isDot ? 'DOT' : 'Mermaid', basis: plan.edges.length > 0 ? 'stated' : 'none', context: '' };
}
