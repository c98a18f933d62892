import { bareLine, plainLine } from './item-text.js';
import type { Direction, Linker } from './linker.js';
import { saysNone } from './references.js';
import { splitVerify } from './verify-command.js';

/** Dependencies that are written in words, within an item or apart from all items. */

const LABEL =
  /(?:^|[([|;,.·—–-] ?| (?=dep|blocked))(depends(?:[ _-]?on)?|dependenc(?:y|ies)|deps?|blocked[ _-]?by|blockers?|requires|needs|after|pre-?req(?:uisite)?s?|(?:un)?blocks|blocking|required by) ?[:=]/gi;
const VERB =
  /\b(?<!not |n't |never )(depends? (?:up)?on|dependent on|depending on|blocked (?:by|on)|can (?:only )?start (?:once|after)|can(?:not|'t) start until|waits? (?:for|on)|requires?|needs?|after|follows|(?:un)?blocks?|before|precedes|required by|prerequisite (?:for|of))\b:?/gi;
const SURE_VERB = /^(?:depends on|depends upon|dependent on|blocked by|can)/i;
const FORWARD = /^(?:(?:un)?block(?:s|ing)?|before|precedes|required by|prerequisite (?:for|of))$/i;
const ARROW = /-{1,3}>|={1,2}>|─{0,3}[→⟶⇒▶►]/;
const FILLER = / (?:must|should|can|has to|have to|only|all|both|is|are|comes?|runs?|starts?|goes)\b.*/i;
const STARTS_WITH_ID = /^(?:#\d|[A-Z]{0,8}-?\d[\d.]*(?:$|,| and ))/;
/** In "2 needs 1, and 4 needs 3", what follows the first verb ends with the subject of the second. */
const NEXT_SUBJECT = /(?:, and |, | and )((?:task )?[\w#.-]*\d)(?: is)?$/i;
const NAMES_A_TASK = /\b(?:tasks? #?\d|T\d)/i;

export interface Line {
  text: string;
  /** Where it is, for a warning. */
  place: string;
}

function directionOf(word: string): Direction {
  return FORWARD.test(word) ? 'blocks' : 'needs';
}

/** The text up to the bracket that closes the one it stands in, or to the next field. */
function valueOf(rest: string): string {
  let depth = 0;
  for (let at = 0; at < rest.length; at++) {
    if ('(['.includes(rest[at]!)) depth++;
    else if ('|·'.includes(rest[at]!) || (')]'.includes(rest[at]!) && --depth < 0)) return rest.slice(0, at).trim();
  }
  return rest.trim();
}

/** Reads what an item's lines say of its dependencies. The first line is its title. */
export function readOwnStatements(linker: Linker, owners: readonly string[], lines: readonly Line[]): void {
  for (const [at, { text, place }] of lines.entries()) {
    if (!/dep|block|requi|need|after|before|pre|wait|follows|start|←|<-/i.test(text)) continue;
    const line = bareLine(splitVerify(unwrapped(lines, at)).rest)
      .replace(/^\| ?([a-z ]{4,20}?):? ?\|/i, '$1:')
      .replace(/ \| (?=[A-Z#]{0,8}-?\d[\d.]*(?:$| \|))/g, ', ');
    const declare = (direction: Direction, value: string): void => {
      for (const each of value ? [value] : listBelow(lines, at)) linker.declare(owners, direction, each, place);
    };
    const rest = readLabels(linker, line, declare);
    const arrow = at === 0 ? /(?:←|<-) ?(.*)/.exec(rest) : null;
    if (arrow && namesItems(linker, arrow[1]!)) linker.notUnderstood(place, arrow[0]);
    if (at > 0 && /^(?:dependencies|depends on|blocked by|prerequisites)$/i.test(line)) declare('needs', '');
    else if (/(?:^|\()no (?:dependencies|deps)\b/i.test(rest)) declare('needs', 'none');
    else if (at === 0 || !readSentence(linker, rest, place)) readVerbs(linker, owners, { text: rest, place }, at === 0);
  }
}

/** A line, with the next ones if it breaks off within a statement. */
function unwrapped(lines: readonly Line[], at: number): string {
  let { text } = lines[at]!;
  for (const next of lines.slice(at + 1, at + 10)) {
    const breaksOff = /(?:,| and|depends(?: on)?|blocked(?: by)?|\((?:after|needs|requires))$/i.test(plainLine(text));
    if (!breaksOff || !/^\s*(?!\d+[.)] )(?:[\w`[]|#\d)/.test(next.text)) break;
    text += ` ${next.text.trim()}`;
  }
  return text;
}

/** Reads each "Depends on: 1" and its like. Returns the line without them. */
function readLabels(linker: Linker, line: string, declare: (direction: Direction, value: string) => void): string {
  const labels = [...line.matchAll(LABEL)];
  let rest = line.slice(0, labels[0]?.index);
  for (const [index, label] of labels.entries()) {
    const field = line.slice(label.index + label[0].length, labels[index + 1]?.index).trim();
    const value = valueOf(field);
    rest += ` |${field.slice(value.length)}`;
    // "After:" and "Needs:" also start ordinary prose.
    const isProse =
      /^(?:after|needs|requires)$/i.test(label[1]!) && !namesItems(linker, value) && (!value || !saysNone(value));
    if (!isProse || /^\S{0,12}\d$/.test(value)) declare(directionOf(label[1]!), value);
  }
  return rest;
}

function namesItems({ references }: Linker, value: string): boolean {
  return references.resolve(value).ids.length > 0;
}

/** The bullets under a label, or else the line under a heading. */
function listBelow(lines: readonly Line[], at: number): string[] {
  const indentOf = (text: string): number => text.search(/\S/);
  const isBullet = (text: string): boolean => /^\s*[-*+] /.test(text);
  const label = lines[at]!.text;
  const values: string[] = [];
  for (let next = at + 1; next < lines.length; next++) {
    const { text } = lines[next]!;
    if (text.trim() === '' && values.length === 0) continue;
    if (label.startsWith('#') && values.length === 0 && !isBullet(text)) return [text];
    if (!isBullet(text) || (isBullet(label) && indentOf(text) <= indentOf(label))) break;
    values.push(bareLine(text));
  }
  return values;
}

/** "After" and its like are common words, so they count only in a title, in brackets or at the start of a line. */
function readVerbs(linker: Linker, owners: readonly string[], { text, place }: Line, isTitle: boolean): void {
  const verbs = [...text.matchAll(VERB)].slice(0, 20);
  for (const [index, verb] of verbs.entries()) {
    const value = valueOf(text.slice(verb.index + verb[0].length, verbs[index + 1]?.index));
    const isSure = SURE_VERB.test(verb[1]!);
    const standsOut = verb.index === 0 || /[([]/.test(text[verb.index - 1]!);
    const { ids } = linker.references.resolve(value);
    if (ids.length > 0 && ids.every((id) => owners.includes(id))) continue;
    if ((ids.length > 0 && (isSure || standsOut || isTitle)) || (isSure && value !== '' && saysNone(value))) {
      linker.declare(owners, directionOf(verb[1]!), value, place);
    } else if (
      (isSure && (standsOut || isTitle || /\d/.test(value))) ||
      ((standsOut || value.startsWith('#')) && STARTS_WITH_ID.test(value)) ||
      NAMES_A_TASK.test(value.slice(0, 12))
    ) {
      linker.notUnderstood(place, text.slice(verb.index));
    }
  }
}

/** "Task 3 depends on Tasks 1 and 2", or "T1 blocks T2". Returns whether the text is such a sentence. */
function readSentence(linker: Linker, text: string, place: string): boolean {
  const verbs = [...text.matchAll(VERB)].slice(0, 20);
  if (!verbs[0]) return false;
  const subject = text.slice(0, verbs[0].index).replace(/(?<=\S) ?\([^()]*\)/g, '');
  if (/\bnot\b|n't\b/.test(subject)) return false;
  const { references } = linker;
  let owners =
    references.exactly(subject.trim()) ??
    references.resolve(subject.replace(FILLER, '').replace(/[ :(—–-]{1,4}$/, '')).ids;
  let isRead = false;
  for (const [index, verb] of verbs.entries()) {
    const value = valueOf(text.slice(verb.index + verb[0].length, verbs[index + 1]?.index));
    const next = /^(?!before)./i.test(verbs[index + 1]?.[1] ?? '') ? NEXT_SUBJECT.exec(value) : null;
    const { ids, unknown } = references.resolve(value.slice(0, next?.index));
    const subjects = owners;
    if (next) owners = references.resolve(next[1]!).ids;
    if (subjects.length === 0 || (ids.length === 0 && (unknown.length > 0 || value === ''))) continue;
    linker.relate(subjects, directionOf(verb[1]!), ids);
    for (const name of unknown.filter((name) => /\d/.test(name))) linker.notUnderstood(place, name);
    isRead = true;
    if (!next && /^before$/i.test(verb[1]!)) owners = ids;
  }
  return isRead;
}

/** "T1 → T2, T3 → T4", in which an arrow leaves the prerequisite. */
function readArrows(linker: Linker, text: string, place: string): boolean {
  const isBackward = /←|<-/.test(text);
  const sides = text.split(isBackward ? /←|<-{1,3}/ : ARROW);
  if (sides.length < 2) return false;
  const { references } = linker;
  if (references.resolve(sides[0]!).ids.length === 0) sides[0] = sides[0]!.replace(/^[^:]*:/, '');
  const named = sides.map((side) => references.resolve(side));
  if (named.filter(({ ids }) => ids.length > 0).length < 2) return false;
  // A comma between two arrows may join items or start a new chain. If an item comes twice, it can only be the latter.
  const commas = sides.map((side, at) =>
    at > 0 && at < sides.length - 1 && !/[([{]/.test(side) ? side.lastIndexOf(',') : -1,
  );
  const ids = named.flatMap((side) => side.ids);
  const isList = new Set(ids).size < ids.length;
  if (!isList && commas.some((comma) => comma >= 0))
    linker.warnings.push(`${place}: the arrows were read as one chain. If a comma starts another, write ";" for it.`);
  for (let at = 1; at < sides.length; at++) {
    const [before, after] = isList ? [commas[at - 1]!, commas[at]!] : [-1, -1];
    const from = references.resolve(sides[at - 1]!.slice(before + 1));
    const to = references.resolve(sides[at]!.slice(0, after < 0 ? undefined : after));
    linker.relate(from.ids, isBackward ? 'needs' : 'blocks', to.ids);
  }
  for (const name of named.flatMap(({ unknown }) => unknown)) linker.notUnderstood(place, name);
  return true;
}

/** "T3: T1, T2", which only a section on dependencies makes clear. */
function readPair(linker: Linker, text: string, place: string): boolean {
  const [, subject = '', value = ''] = /^([^:]+):(.+)/.exec(text) ?? [];
  const owners = linker.references.resolve(subject).ids;
  if (owners.length === 0 || !(saysNone(value) || namesItems(linker, value)) || /parallel/i.test(text)) return false;
  linker.declare(owners, 'needs', value, place);
  return true;
}

/** Reads a line that belongs to no item. In a section on dependencies, more is understood and more is warned of. */
export function readLooseStatement(linker: Linker, { text, place }: Line, isInSection: boolean): void {
  const whole = plainLine(text);
  if (whole === '') return;
  for (const sentence of bareLine(whole).split(/(?<=[^\d\s]|\w\d)\. (?=[A-Z])|; /)) {
    const isRead =
      ((isInSection || NAMES_A_TASK.test(sentence)) && readArrows(linker, sentence, place)) ||
      readSentence(linker, sentence, place) ||
      (isInSection && readPair(linker, sentence, place));
    const hasVerb = sentence.search(VERB) >= 0 || ARROW.test(sentence);
    const isSuspect = isInSection
      ? hasVerb || /\bthen\b|\bonce\b/i.test(sentence)
      : hasVerb && NAMES_A_TASK.test(sentence);
    if (!isRead && (isSuspect || /^(?:depends on|blocked by)/i.test(sentence))) linker.notUnderstood(place, sentence);
  }
}
