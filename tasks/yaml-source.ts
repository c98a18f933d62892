import { parseEvents, YAMLException, type Event } from 'js-yaml';
import { InputError } from '../dags/input-error.js';

const MAX_REREAD_CHARACTERS = 20_000_000;
/** What may be wrong with a line that does not parse, and the fix. */
const FIXES: [RegExp, string][] = [
  [/^ *\t/, 'Indent with spaces.'],
  [/\u00a0/, 'Replace the no-break space on this line or the one above with a plain one.'],
  [/^```/, 'Remove the Markdown fence.'],
];
const USUAL_FIX =
  'Check the indentation and brackets, and put quotes round text that holds ": " or starts with a symbol.';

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
        if (!isOutdentedBracket || reread > MAX_REREAD_CHARACTERS) throw this.error(offset, explain(error, this.text));
        this.text = `${this.text.slice(0, offset)} ${this.text.slice(offset)}`;
      }
    }
  }
}

function explain({ reason, mark }: YAMLException, text: string): string {
  // The parser often notices a fault one line late.
  const lines = text.split('\n', (mark?.line ?? 0) + 1).slice(-2);
  return `not valid YAML (${reason}). ${FIXES.find(([sign]) => lines.some((line) => sign.test(line)))?.[1] ?? USUAL_FIX}`;
}
