import { bareLine, plainLine } from './item-text.js';
import type { Direction, Linker } from './linker.js';
import { saysNone } from './references.js';

/** Dependencies that are written in words, within an item or apart from all items. */

const LABEL =
  /(?:^|[([|;,.·—–-] ?| (?=dep|blocked))(depends(?:[ _-]?on)?|dependenc(?:y|ies)|deps?|blocked[ _-]?by|blockers?|requires|needs|after|pre-?req(?:uisite)?s?|(?:un)?blocks|blocking|required by) ?[:=]/gi;
const VERB =
  /\b(?<!not |n't |never )(depends? (?:up)?on|dependent on|depending on|blocked (?:by|on)|waits? (?:for|on)|requires?|needs?|after|follows|(?:un)?blocks?|before|precedes|required by|prerequisite (?:for|of))\b:?/gi;
const SURE_VERB = /^(?:depends on|depends upon|dependent on|blocked by)/i;
const FORWARD = /^(?:(?:un)?block(?:s|ing)?|before|precedes|required by|prerequisite (?:for|of))$/i;
const ARROW = /-{1,3}>|={1,2}>|─{0,3}[→⟶⇒▶►]/;
const FILLER = / (?:must|should|can|has to|have to|only|all|both|is|are|comes?|runs?|starts?|goes)\b.*/i;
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
    if (!/dep|block|requi|need|after|before|pre|wait|follows/i.test(text)) continue;
    const line = bareLine(text).replace(/[.,;]? ?\bverify:.*/i, '');
    const labels = [...line.matchAll(LABEL)];
    for (const [index, label] of labels.entries()) {
      const value = valueOf(line.slice(label.index + label[0].length, labels[index + 1]?.index));
      // "After:" and "Needs:" also start ordinary prose.
      const isProse =
        /^(?:after|needs|requires)$/i.test(label[1]!) && !namesItems(linker, value) && (!value || !saysNone(value));
      if (isProse && !/^\S{1,12}\d$/.test(value)) continue;
      for (const each of value ? [value] : listBelow(lines, at))
        linker.declare(owners, directionOf(label[1]!), each, place);
    }
    if (labels.length > 0) continue;
    if (at > 0 && /^(?:dependencies|depends on|blocked by|prerequisites)$/i.test(line)) {
      for (const each of listBelow(lines, at)) linker.declare(owners, 'needs', each, place);
    } else if (/(?:^|\()no (?:dependencies|deps)\b/i.test(line)) linker.declare(owners, 'needs', 'none', place);
    else if (at === 0 || !readSentence(linker, line, place)) readVerbs(linker, owners, { text: line, place }, at === 0);
  }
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
    } else if ((isSure && (standsOut || isTitle || /\d/.test(value))) || NAMES_A_TASK.test(value.slice(0, 12))) {
      linker.notUnderstood(place, text.slice(verb.index));
    }
  }
}

/** "Task 3 depends on Tasks 1 and 2", or "T1 blocks T2". Returns whether the text is such a sentence. */
export function readSentence(linker: Linker, text: string, place: string): boolean {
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
    const { ids, unknown } = references.resolve(value);
    if (owners.length === 0 || (ids.length === 0 && (unknown.length > 0 || value === ''))) continue;
    linker.relate(owners, directionOf(verb[1]!), ids);
    for (const name of unknown.filter((name) => /\d/.test(name))) linker.notUnderstood(place, name);
    isRead = true;
    if (/^before$/i.test(verb[1]!)) owners = ids;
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
  for (let at = 1; at < named.length; at++)
    linker.relate(named[at - 1]!.ids, isBackward ? 'needs' : 'blocks', named[at]!.ids);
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
