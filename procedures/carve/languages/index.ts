import { languageOf, parse, type Language } from '../../../tasks/source/parse.js';
import { go } from './go.js';
import { javascript } from './javascript.js';
import type { CarvedLanguage, Outline } from './language.js';
import { python } from './python.js';

const LANGUAGES: Partial<Record<Language, CarvedLanguage>> = {
  python,
  javascript,
  typescript: javascript,
  tsx: javascript,
  go,
};

export const LANGUAGE_NAMES = 'Python, JavaScript, TypeScript and Go';

export interface SourceFile extends Outline {
  path: string;
  /** It ends with a line end. */
  text: string;
  eol: string;
  language: CarvedLanguage;
}

export function canCarve(path: string): boolean {
  const language = languageOf(path);
  return language !== null && language in LANGUAGES && !/\.pyi$|\.d\.[cm]?ts$/.test(path);
}

export function endingInLine(text: string): string {
  return text === '' || text.endsWith('\n') ? text : text + (text.includes('\r\n') ? '\r\n' : '\n');
}

/** A function with a syntax error in it is left out, since its end may have been misread. */
export function readSource(path: string, typed: string): Promise<SourceFile | null> {
  const file = { path, text: endingInLine(typed), eol: typed.includes('\r\n') ? '\r\n' : '\n' };
  return parse(path, file.text, (root, name) => {
    const language = LANGUAGES[name];
    if (!language) return null;
    const outline = language.outline(root, file);
    const functions = outline.functions.filter(
      ({ start, end }) => !root.hasError || !root.descendantForIndex(start, end - 1)?.hasError,
    );
    return { ...file, ...outline, functions, language };
  });
}
