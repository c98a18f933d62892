import { readFileSync } from 'node:fs';
import MarkdownIt from 'markdown-it';

/** A block of shell commands, and the output that the page shows straight after it, if it shows any. */
export interface ShellBlock {
  line: number;
  script: string;
  shown?: string;
}

export interface Page {
  links: string[];
  anchors: string[];
  inlineCode: string[];
  blocks: ShellBlock[];
}

export function readPage(file: string): Page {
  const tokens = new MarkdownIt().parse(readFileSync(file, 'utf8'), {});
  const inline = tokens.flatMap(({ children }) => children ?? []);
  const headings = tokens.filter((_, index) => tokens[index - 1]?.type === 'heading_open');
  return {
    links: inline.flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? []).map(String),
    anchors: anchorsOf(headings.map(({ children }) => (children ?? []).map(({ content }) => content).join(''))),
    inlineCode: inline.filter(({ type }) => type === 'code_inline').map(({ content }) => content),
    blocks: tokens.flatMap(({ info, map, content }, index) => {
      if (info !== 'sh' || !map) return [];
      const next = tokens[index + 1];
      return { line: map[0] + 1, script: content, shown: next?.info === 'text' ? next.content : undefined };
    }),
  };
}

/** GitHub's rule: no punctuation, a hyphen for each space, and a number after a repeated heading. */
function anchorsOf(headings: string[]): string[] {
  const names = headings.map((text) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
  return names.map((name, index) => {
    const earlier = names.slice(0, index).filter((other) => other === name).length;
    return earlier ? `${name}-${earlier}` : name;
  });
}
