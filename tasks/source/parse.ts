import { createRequire } from 'node:module';
import { posix } from 'node:path';
import type * as TreeSitter from '@vscode/tree-sitter-wasm';

export type SyntaxNode = TreeSitter.Node;

/** The file extensions of each grammar. There is no grammar for C, and the one for C++ reads nearly all of it. */
const EXTENSIONS = {
  bash: ['.sh'],
  'c-sharp': ['.cs'],
  cpp: ['.c', '.cc', '.cpp', '.cxx', '.h', '.hh', '.hpp'],
  go: ['.go'],
  java: ['.java'],
  javascript: ['.js', '.jsx', '.cjs', '.mjs'],
  php: ['.php'],
  python: ['.py', '.pyi'],
  ruby: ['.rb'],
  rust: ['.rs'],
  tsx: ['.tsx'],
  typescript: ['.ts', '.cts', '.mts'],
};

export type Language = keyof typeof EXTENSIONS;

/** tree-sitter looks for its WebAssembly beside its own file, so it is required at run time and never bundled. */
const load = createRequire(import.meta.url);
let library: Promise<typeof TreeSitter> | undefined;
const parsers = new Map<Language, Promise<TreeSitter.Parser>>();

export function languageOf(path: string): Language | null {
  const extension = posix.extname(path).toLowerCase();
  return (Object.keys(EXTENSIONS) as Language[]).find((name) => EXTENSIONS[name].includes(extension)) ?? null;
}

/**
 * Parses a source file and returns what `read` makes of its syntax tree, or `null` if no grammar fits the path.
 * The tree is freed when `read` returns, so `read` must be synchronous and keep no node. Text with syntax errors still
 * gives a tree, whose root has `hasError`. A node's `startIndex` and `endIndex` are positions in `text`.
 */
export async function parse<Result>(
  path: string,
  text: string,
  read: (root: SyntaxNode, language: Language) => Result,
): Promise<Result | null> {
  const language = languageOf(path);
  if (!language) return null;
  const parser = parsers.get(language) ?? loadParser(language);
  parsers.set(language, parser);
  const tree = (await parser).parse(text);
  if (!tree) throw new Error(`${path}: tree-sitter gave no syntax tree`);
  try {
    return read(tree.rootNode, language);
  } finally {
    tree.delete();
  }
}

/** The nodes of these types at or below `node`, in the order of the text. */
export function nodesOfType(node: SyntaxNode, types: readonly string[]): SyntaxNode[] {
  return node.descendantsOfType([...types]).filter((found) => found !== null);
}

async function loadParser(language: Language): Promise<TreeSitter.Parser> {
  const { Language, Parser } = await (library ??= loadLibrary());
  const grammar = await Language.load(load.resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${language}.wasm`));
  return new Parser().setLanguage(grammar);
}

async function loadLibrary(): Promise<typeof TreeSitter> {
  const treeSitter = load('@vscode/tree-sitter-wasm') as typeof TreeSitter;
  await treeSitter.Parser.init();
  return treeSitter;
}
