import type { InputError } from '../../dags/input-error.js';
import { interpolate, type Variables } from './syntax.js';
import { quote } from '../wording.js';
import { showPath, type KeyPath, type YamlFile } from '../yaml-file.js';
import { parseBoolean } from '../yaml-schema.js';

/**
 * A place in a YAML file of someone else's format, which may be empty. Keys are found in any letter case, and those
 * that nobody asks for are passed over.
 */
export class Setting {
  private constructor(
    private readonly file: YamlFile,
    private readonly path: KeyPath,
    private readonly data: unknown,
    private readonly variables: Variables | undefined,
  ) {}

  /** With `variables`, every text is interpolated. */
  static root(file: YamlFile, variables?: Variables): Setting {
    return new Setting(file, [], file.data(), variables);
  }

  get isText(): boolean {
    return typeof this.data === 'string';
  }

  get isMapping(): boolean {
    return this.data instanceof Map;
  }

  /** Whether it asks for anything: it is neither absent, empty nor false. */
  get isOn(): boolean {
    if (this.isText) return this.text() !== null && parseBoolean(this.text()!) !== false;
    return this.isMapping ? this.entries().length > 0 : this.items().length > 0;
  }

  at(key: string, ...deeper: string[]): Setting {
    const entries = this.entries();
    const found = entries.find(([name]) => name === key) ?? entries.find(([name]) => name.toLowerCase() === key);
    const child = found?.[1] ?? this.child(key, undefined);
    const [next, ...rest] = deeper;
    return next === undefined ? child : child.at(next, ...rest);
  }

  entries(): [string, Setting][] {
    if (this.data === undefined) return [];
    if (!this.isMapping) throw this.error('expected lines of the form "key: value".');
    return [...(this.data as Map<string, unknown>)].map(([key, value]) => [key, this.child(key, value)]);
  }

  /** One value stands for a list of one. */
  items(): Setting[] {
    if (this.data === undefined) return [];
    return Array.isArray(this.data) ? this.data.map((item, position) => this.child(position, item)) : [this];
  }

  /** The text, blank or not; `null` if it is absent. */
  exactText(): string | null {
    const { data, variables } = this;
    if (data === undefined) return null;
    if (typeof data !== 'string') throw this.error('expected text, not a list or a mapping.');
    return variables ? this.explained(() => interpolate(data, variables)) : data;
  }

  /** `null` if it is absent or blank. */
  text(): string | null {
    const text = this.exactText();
    return text?.trim() ? text : null;
  }

  texts(): string[] {
    return this.items().flatMap((item) => item.exactText() ?? []);
  }

  number(): number | null {
    const text = this.text();
    if (text === null) return null;
    const number = Number(text.replaceAll('_', ''));
    if (Number.isFinite(number) && number >= 0) return number;
    throw this.error(`${quote(text)} is not a number. Write it as 300 or 1.5.`);
  }

  /** Runs a parser, and points its `SyntaxError` here. */
  explained<Result>(parse: () => Result): Result {
    try {
      return parse();
    } catch (error) {
      throw error instanceof SyntaxError ? this.error(`${error.message}.`) : error;
    }
  }

  error(message: string): InputError {
    const name = showPath(this.path);
    return this.file.error(this.path, name ? `${name}: ${message}` : message);
  }

  private child(key: PropertyKey, data: unknown): Setting {
    return new Setting(this.file, [...this.path, key], data, this.variables);
  }
}
