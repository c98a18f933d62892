// Gold must apply in any topological order. So a hunk's context holds only lines that no unit changes, and git must be
// able to find it wherever other units' hunks have moved it.
import { linesOf } from '../../task-making/lines.js';
import { render, type CutFile, type Slot } from './cut-file.js';

const USUAL_CONTEXT = 3;
/** Slots of one unit that are closer than this share a hunk, since the contexts of two hunks may not overlap. */
const SHARED_HUNK_LINES = 20;

interface Hunk {
  unit: string;
  slots: Slot[];
  /** In the base, from 1. */
  line: number;
  /** Each starts with a space, a minus or a plus. */
  lines: string[];
  /** Whether git could put it in the wrong place, or not at all. */
  isUnsafe: boolean;
}

/** Each unit's patch. */
export function goldPatches(files: readonly CutFile[]): Map<string, string> {
  const patches = new Map<string, string>();
  for (const file of files) {
    const shifts = new Map<string, number>();
    for (const { unit, line, lines } of hunksOf(file)) {
      const [before, after] = ['+', '-'].map((sign) => lines.filter((text) => !text.startsWith(sign)).length) as [
        number,
        number,
      ];
      const shift = shifts.get(unit);
      const range = `@@ -${before === 0 ? 0 : line},${before} +${line + (shift ?? 0)},${after} @@\n`;
      patches.set(
        unit,
        (patches.get(unit) ?? '') + (shift === undefined ? headerOf(file) : '') + range + lines.join(''),
      );
      shifts.set(unit, (shift ?? 0) + after - before);
    }
  }
  return patches;
}

/** The pieces whose hunks might not apply in every order. */
export function unsafePieces(file: CutFile): Set<string> {
  return new Set(hunksOf(file).flatMap(({ isUnsafe, slots }) => (isUnsafe ? slots.map(({ piece }) => piece) : [])));
}

function headerOf({ path, isNew }: CutFile): string {
  const [a, b] = [`a/${path}`, `b/${path}`].map((name) => (/["\\\s]/.test(name) ? JSON.stringify(name) : name));
  return `diff --git ${a} ${b}\n${isNew ? 'new file mode 100644\n--- /dev/null' : `--- ${a}`}\n+++ ${b}\n`;
}

function hunksOf(file: CutFile): Hunk[] {
  const { slots } = file;
  const fixed = file.fixed.map(linesOf);
  const versions = [render(file, () => false), render(file, () => true)].map((text) => `\n${text}`);
  const marked = (sign: string, lines: string[]): string[] => lines.map((line) => sign + line);
  /** The lines above this slot that a hunk may take. */
  const share = (at: number): number => (fixed[at]?.length ?? 0) >> Number(slots[at]?.unit === slots[at - 1]?.unit);

  const hunks: Hunk[] = [];
  let line = 1;
  for (let first = 0, next = 0; first < slots.length; first = next) {
    const unit = slots[first]?.unit ?? '';
    const above = fixed[first] ?? [];
    const middle: string[] = [];
    for (let slot = slots[next]; slot?.unit === unit; slot = slots[++next]) {
      const between = next === first ? [] : (fixed[next] ?? []);
      if (between.length > SHARED_HUNK_LINES) break;
      middle.push(...marked(' ', between), ...marked('-', linesOf(slot.base)), ...marked('+', linesOf(slot.gold)));
    }
    const below = fixed[next] ?? [];
    const old = middle.filter((text) => !text.startsWith('+')).map((text) => text.slice(1));
    const isLast = next === slots.length;

    const within = (size: number): [string[], string[]] => [
      above.slice(above.length - Math.min(size, share(first))),
      below.slice(0, Math.min(size, share(next))),
    ];
    // Without lines below it, a hunk matches only at the end of the file.
    const isClear = ([top, bottom]: [string[], string[]]): boolean =>
      bottom.length === 0
        ? isLast
        : versions.every((text) => occursOnce(text, `\n${[...top, ...old, ...bottom].join('')}`));
    const context = [USUAL_CONTEXT, 10, 100].map(within).find(isClear);
    const [top, bottom] = context ?? within(100);

    line += above.length;
    hunks.push({
      unit,
      slots: slots.slice(first, next),
      // A hunk at line 1 matches only at the start of the file, where another unit may have added lines.
      line: Math.max(line - top.length, first > 0 ? 2 : 1),
      lines: [...marked(' ', top), ...middle, ...marked(' ', bottom)],
      isUnsafe: !context || (first > 0 && above.length === 0),
    });
    line += old.length;
  }
  return hunks;
}

function occursOnce(text: string, part: string): boolean {
  return text.indexOf(part) === text.lastIndexOf(part);
}
