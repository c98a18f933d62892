import { diffArrays } from 'diff';
import { linesOf } from '../../task-making/lines.js';
import { canCarve, endingInLine, readSource, type SourceFile } from '../languages/index.js';
import { lineEnd, lineStart } from '../languages/text.js';
import { CutFileBuilder, render, type CutFile } from './cut-file.js';
import { distinctNames, shortName, wordsOf, type Cut, type Owners, type Piece } from './cut.js';
import { importUses } from './stubs.js';

/** A function's lines, or the lines between two functions, which have no name. */
interface Section {
  name: string | null;
  text: string;
}

/** Cuts out what a solution has and its skeleton lacks. A slot's `unit` is its piece, until the units are known. */
export class SkeletonCut implements Cut {
  private constructor(
    readonly pieces: readonly Piece[],
    private readonly differences: ReadonlyMap<string, CutFile>,
  ) {}

  /** Both are texts by path. */
  static async between(
    skeleton: ReadonlyMap<string, string>,
    solution: ReadonlyMap<string, string>,
    isChosen: (path: string) => boolean,
  ): Promise<Cut> {
    const pieces: Piece[] = [];
    const differences = new Map<string, CutFile>();
    for (const [path, text] of solution) {
      const start = skeleton.get(path);
      if (start === text || text === '' || !isChosen(path)) continue;
      const [before, after] = await Promise.all([start ?? '', text].map((version) => sourceOf(path, version)));
      const file =
        start === undefined
          ? newFile(path, endingInLine(text))
          : differenceOf(path, sectionsOf(before, start), sectionsOf(after, text), after);
      differences.set(path, file);
      const stubs = new Set(before?.names);
      for (const id of new Set(file.slots.map(({ piece }) => piece))) {
        const code = file.slots.flatMap(({ piece, gold }) => (piece === id ? [gold] : [])).join('');
        const name = id.slice(path.length + 2);
        const words = new Set(wordsOf(code));
        const { signature = '', doc = '' } = after?.functions[after.names.indexOf(name)] ?? {};
        pieces.push({ id, path, name, position: pieces.length, code, signature, doc, words, hasStub: stubs.has(name) });
      }
    }
    return new SkeletonCut(pieces, differences);
  }

  without({ id, path }: Piece): string | null {
    const file = this.differences.get(path);
    return !file || file.isNew ? null : render(file, (piece) => piece !== id);
  }

  isNeededToCompile(): boolean {
    return false;
  }

  helpers(needed: ReadonlySet<string>, testWords: ReadonlySet<string>): Map<string, string[]> {
    const helpers = new Map<string, string[]>();
    for (const helper of this.pieces) {
      const name = shortName(helper);
      if (helper.hasStub || testWords.has(name)) continue;
      const callers = this.pieces.filter(({ id, words }) => id !== helper.id && words.has(name));
      if (needed.has(helper.id) || callers.length > 0)
        helpers.set(
          helper.id,
          callers.map(({ id }) => id),
        );
    }
    return helpers;
  }

  files({ unitOf }: Owners): CutFile[] {
    return [...this.differences.values()].flatMap(({ path, fixed, slots, isNew }) => {
      const file = new CutFileBuilder(path);
      for (const [at, text] of fixed.entries()) {
        file.keep(text);
        const slot = slots[at];
        const unit = slot && unitOf.get(slot.piece);
        if (slot && unit) file.add({ ...slot, unit });
        else file.keep(slot?.base ?? '');
      }
      return file.slots.length > 0 ? [{ path, fixed: file.fixed, slots: file.slots, isNew }] : [];
    });
  }
}

type Named = SourceFile & { names: string[] };

async function sourceOf(path: string, text: string): Promise<Named | undefined> {
  const file = canCarve(path) ? await readSource(path, text) : null;
  return file ? { ...file, names: distinctNames(file.functions.map(({ name }) => name)) } : undefined;
}

function newFile(path: string, text: string): CutFile {
  const piece = `${path}::${path.replace(/.*\/|\.\w+$/g, '')}`;
  return { path, fixed: ['', ''], slots: [{ piece, unit: piece, base: '', gold: text }], isNew: true };
}

function sectionsOf(file: Named | undefined, typed: string): Section[] {
  const text = endingInLine(typed);
  const sections: Section[] = [];
  let at = 0;
  for (const [nth, { start, end }] of (file?.functions ?? []).entries()) {
    const [from, to] = [lineStart(text, start), lineEnd(text, end - 1)];
    if (from < at) continue;
    sections.push(
      { name: null, text: text.slice(at, from) },
      { name: file?.names[nth] ?? null, text: text.slice(from, to) },
    );
    at = to;
  }
  return [...sections, { name: null, text: text.slice(at) }];
}

/** Functions are paired by name first, since a plain diff would pair one's `pass` or closing brace with another's. */
function differenceOf(path: string, before: Section[], after: Section[], solution?: SourceFile): CutFile {
  const namesIn = (sections: Section[]): string[] => sections.flatMap(({ name }) => name ?? []);
  const shared = diffArrays(namesIn(before), namesIn(after)).flatMap((part) =>
    part.added || part.removed ? [] : part.value,
  );
  const file = new CutFileBuilder(path);
  const declarations = `${path}::declarations`;
  const add = (piece: string, base: string, gold: string): void => {
    // A patch needs a line of context that no other unit changes.
    if (file.slots.length > 0 && file.fixed.at(-1) === '') file.keep(solution?.eol ?? '\n');
    file.add({ piece, unit: piece, base, gold });
  };
  const compare = (old: Section[], current: Section[]): void => {
    const [base, gold] = [old, current].map((sections) => linesOf(sections.map(({ text }) => text).join(''))) as [
      string[],
      string[],
    ];
    // Blank lines alone make no piece.
    if (base.join('').trim() === gold.join('').trim()) return file.keep(base.join(''));
    const head = base.splice(0, sharedLines(base, gold));
    gold.splice(0, head.length);
    const tail = base.splice(base.length - sharedLines(base.toReversed(), gold.toReversed()));
    gold.splice(gold.length - tail.length);
    const name = namesIn(current)[0];
    // Go's first slot holds its imports, which must stay in use whichever functions are there.
    const holdsImports = file.slots.length === 0 && current[0] === after[0] && solution?.imports;
    const piece = name && !holdsImports ? `${path}::${name}` : declarations;
    file.keep(head.join(''));
    add(piece, base.join(''), gold.join(''));
    file.keep(tail.join(''));
  };

  let [old, current] = [0, 0];
  for (const name of shared) {
    const [inOld, inCurrent] = [before, after].map((sections) =>
      sections.findIndex((section) => section.name === name),
    ) as [number, number];
    compare(before.slice(old, inOld), after.slice(current, inCurrent));
    compare(before.slice(inOld, inOld + 1), after.slice(inCurrent, inCurrent + 1));
    [old, current] = [inOld + 1, inCurrent + 1];
  }
  compare(before.slice(old), after.slice(current));
  const uses = solution && file.slots.length > 0 && importUses(solution, () => true);
  if (uses) add(declarations, '', uses);
  return file;
}

function sharedLines(a: readonly string[], b: readonly string[]): number {
  const differs = a.findIndex((line, at) => line !== b[at]);
  return differs < 0 ? a.length : differs;
}
