import { parseEvents, YAMLException, type Event } from 'js-yaml';
import { InputError } from '../dags/input-error.js';

const MAX_REREAD_CHARACTERS = 20_000_000;

/** The text of a YAML file and its parser events, which point into the text by offset. */
export class YamlSource {
  readonly events: Event[];

  constructor(
    private readonly path: string,
    public text: string,
  ) {
    this.events = this.parse();
  }

  lineAt(offset: number): number {
    return this.text.slice(0, offset).split('\n').length;
  }

  error(offset: number, message: string): InputError {
    const column = offset - this.text.slice(0, offset).lastIndexOf('\n');
    return new InputError(`${this.path}:${this.lineAt(offset)}:${column}: ${message}`);
  }

  private parse(): Event[] {
    for (let reread = 0; ; reread += this.text.length) {
      try {
        return parseEvents(this.text, {});
      } catch (error) {
        if (!(error instanceof YAMLException)) throw error;
        const offset = error.mark?.position ?? 0;
        // People close a long [list] under its key, as in JSON. Strict YAML wants that bracket indented.
        const isOutdentedBracket = error.reason === 'deficient indentation' && /[\]}]/.test(this.text.charAt(offset));
        if (!isOutdentedBracket || reread > MAX_REREAD_CHARACTERS) throw this.error(offset, explain(error));
        this.text = `${this.text.slice(0, offset)} ${this.text.slice(offset)}`;
      }
    }
  }
}

function explain({ reason }: YAMLException): string {
  const fix = reason.startsWith('tab ')
    ? 'Indent with spaces.'
    : 'Check the indentation and the brackets, and put single quotes round text that holds ": " or starts with a symbol.';
  return `not valid YAML (${reason}). ${fix}`;
}
