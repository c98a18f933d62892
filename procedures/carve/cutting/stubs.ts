import { groupBy } from '../../../dags/collections.js';
import type { SourceFile } from '../languages/index.js';
import type { Body, FoundFunction, RequiredImport, Span } from '../languages/language.js';
import { lineAt } from '../languages/text.js';
import { CutFileBuilder, type CutFile, type Slot } from './cut-file.js';
import { distinctNames, shortName, wordsOf, type Cut, type Owners, type Piece } from './cut.js';
import { unsafePieces } from './gold.js';

interface Stubbed extends Piece {
  file: SourceFile;
  found: FoundFunction & { body: Body };
  /** The line that stands for its body. No other in the file is the same. */
  stub: string;
}

/** In place of the span come these texts and slots. */
type Edit = Span & { parts: (string | Slot)[] };

/** Cuts functions out, and leaves their signatures and documentation. */
export class StubCut implements Cut {
  readonly pieces: readonly Stubbed[];
  private readonly byId: Map<string, Stubbed>;
  private readonly byPath: Map<string, SourceFile>;

  /** `isChosen` picks the files to cut. The others may still name a helper, or run a function at import. */
  constructor(sources: readonly SourceFile[], isChosen: (path: string) => boolean) {
    this.byPath = new Map(sources.map((file) => [file.path, file]));
    this.pieces = sources.filter(({ path }) => isChosen(path)).flatMap(piecesOf);
    this.byId = new Map(this.pieces.map((piece) => [piece.id, piece]));
  }

  without({ id }: Piece): string {
    const { file, found, stub } = this.get(id);
    const { start, end, open, close, indent } = found.body;
    // Stack traces are read by line, so every other line must stay where it is.
    const probe = `${open.replace(file.eol, '')}${indent}${file.language.beforeProbe ?? ''}${stub}`;
    const stubbed = probe + file.eol.repeat(lineAt(file.text, end) - lineAt(file.text, start));
    // All the imports that it names are kept in use, so that the probe also proves those lines.
    const uses = importUses(file, ({ usedAt }) => usedAt.some((at) => start <= at && at < end));
    return file.text.slice(0, start) + stubbed + close + file.text.slice(end) + uses;
  }

  runsAtImport(path: string, line: number, probed: Piece): boolean {
    const { file, found } = this.get(probed.id);
    const isStub = path === probed.path && line === lineAt(file.text, found.body.start);
    return !isStub && this.byPath.get(path)?.deferredLines.has(line) === false;
  }

  isNeededToCompile({ id }: Piece): boolean {
    return this.get(id).file.language.resolvesNamesEarly ?? false;
  }

  helpers(needed: ReadonlySet<string>, testWords: ReadonlySet<string>): Map<string, string[]> {
    const isUnnamed = (piece: Stubbed): boolean =>
      piece.found.whole?.scope === 'file' || !testWords.has(shortName(piece));
    let helpers = this.pieces.filter((piece) => piece.found.whole && isUnnamed(piece));
    // One that turns out to stay may name another, so this is repeated until none drops out.
    for (;;) {
      const ids = new Set(helpers.map(({ id }) => id));
      const cut = this.pieces.filter(({ id }) => needed.has(id) || ids.has(id));
      const callers = new Map(helpers.map((helper) => [helper.id, callersOf(helper, cut)]));
      const reached = new Set([...needed].filter((id) => !ids.has(id)));
      for (let size = -1; size < reached.size;) {
        size = reached.size;
        for (const [id, names] of callers) if (names.some((caller) => reached.has(caller))) reached.add(id);
      }
      const isNamed = this.namedOutside(cut);
      const fit = helpers.filter((helper) => reached.has(helper.id) && !isNamed(helper));
      if (fit.length === helpers.length) return callers;
      helpers = fit;
    }
  }

  files(owners: Owners): CutFile[] {
    const cut = this.pieces.filter(({ id }) => owners.unitOf.has(id));
    return [...groupBy(cut, ({ file }) => file)].map(([file, pieces]) => cutFile(file, pieces, owners));
  }

  /** Tells whether any text that stays in the base names a helper, other than its own signature and comments. */
  private namedOutside(cut: readonly Stubbed[]): (helper: Stubbed) => boolean {
    const bodies = groupBy(cut, ({ path }) => path);
    const places = new Map<string, { path: string; at: number }[]>();
    for (const { path, text } of this.byPath.values()) {
      const spans = (bodies.get(path) ?? []).map(({ found }) => found.body);
      let next = 0;
      for (const { 0: word, index: at } of text.matchAll(/[\p{L}\p{N}_$]+/gu)) {
        while ((spans[next]?.end ?? Infinity) <= at) next++;
        if ((spans[next]?.start ?? Infinity) <= at) continue;
        if (!places.get(word)?.push({ path, at })) places.set(word, [{ path, at }]);
      }
    }
    return (helper) => {
      const { start = 0, end = 0, scope } = helper.found.whole ?? {};
      return (places.get(shortName(helper)) ?? []).some(({ path, at }) =>
        path === helper.path ? at < start || at >= end : scope === 'project',
      );
    };
  }

  private get(id: string): Stubbed {
    const piece = this.byId.get(id);
    if (!piece) throw new Error(`the project has no function ${id}`);
    return piece;
  }
}

function piecesOf(file: SourceFile): Stubbed[] {
  const withCode = file.functions.filter((found): found is Stubbed['found'] => found.body !== null);
  const labels = distinctNames(withCode.map(({ name }) => name));
  return withCode.map((found, at) => ({
    id: `${file.path}::${labels[at]}`,
    path: file.path,
    name: found.name,
    position: found.start,
    code: found.body.code,
    signature: found.signature,
    doc: found.doc,
    words: new Set(wordsOf(found.body.code)),
    hasStub: true,
    file,
    found,
    stub: file.language.stub(JSON.stringify(`Not implemented: ${labels[at]}`)),
  }));
}

function callersOf(helper: Stubbed, pieces: readonly Stubbed[]): string[] {
  const name = shortName(helper);
  const canCall = ({ path }: Piece): boolean => path === helper.path || helper.found.whole?.scope === 'project';
  return pieces.filter((piece) => piece !== helper && piece.words.has(name) && canCall(piece)).map(({ id }) => id);
}

/** Gold puts a helper back where it was. If that place could clash with another unit's, it tries the nearest others. */
function cutFile(file: SourceFile, pieces: readonly Stubbed[], { unitOf, helpers }: Owners): CutFile {
  const places = new Map<Stubbed, number[]>();
  for (const piece of pieces) {
    const { whole } = piece.found;
    if (!whole || !helpers.has(piece.id)) continue;
    const distance = (at: number): number => Math.abs(at - whole.start);
    places.set(piece, [whole.start, ...whole.siblings.toSorted((a, b) => distance(a) - distance(b))]);
  }
  for (;;) {
    const edits = pieces.flatMap((piece) => editsFor(piece, unitOf.get(piece.id) ?? '', places.get(piece)?.[0]));
    const cut = withEdits(file, [...edits, ...importEdits(file, edits)]);
    const unsafe = unsafePieces(cut);
    const [, toMove] = [...places].findLast(([{ id }, left]) => unsafe.has(id) && left.length > 0) ?? [];
    if (!toMove) return cut;
    toMove.shift();
  }
}

/** With no `place` for it, a function leaves a stub. */
function editsFor({ id, file, found: { body, whole }, stub }: Stubbed, unit: string, place?: number): Edit[] {
  if (!whole || place === undefined) {
    const slot = { piece: id, unit, base: body.indent + stub + file.eol, gold: body.code };
    return [{ ...body, parts: [body.open, slot, body.close] }];
  }
  const slot = { piece: id, unit, base: '', gold: file.text.slice(whole.start, whole.end) };
  return [
    { start: place, end: place, parts: [slot] },
    { ...whole, parts: [] },
  ];
}

/** Keeps in use the imports that only the removed code used. */
function importEdits(file: SourceFile, edits: readonly Edit[]): Edit[] {
  const isRemoved = (at: number): boolean => edits.some(({ start, end }) => start <= at && at < end);
  const uses = importUses(file, ({ usedAt }) => usedAt.every(isRemoved));
  return file.imports && uses ? [{ start: file.imports.end, end: file.imports.end, parts: [uses] }] : [];
}

export function importUses({ imports, eol }: SourceFile, isWanted: (required: RequiredImport) => boolean): string {
  const uses = imports?.required.filter(isWanted).map(({ use }) => use) ?? [];
  return uses.length > 0 ? ['', '// These keep the imports in use.', ...uses, ''].join(eol) : '';
}

function withEdits({ path, text }: SourceFile, edits: readonly Edit[]): CutFile {
  const file = new CutFileBuilder(path);
  let at = 0;
  for (const { start, end, parts } of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    file.keep(text.slice(at, Math.max(at, start)));
    for (const part of parts) {
      if (typeof part === 'string') file.keep(part);
      else file.add(part);
    }
    at = Math.max(at, end);
  }
  file.keep(text.slice(at));
  return file;
}
