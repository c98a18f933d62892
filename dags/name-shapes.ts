/** What is left of a test's name without the parts that may differ from run to run. Go writes a space as `_`. */

const MASK = '\0';
/** A test may name a time some way from now, such as next month's expiry. */
const RECENT_MS = 35 * 24 * 3_600_000;

const WEEKDAY = '(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},?[ _])?';
const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}';
const ZONE = String.raw`(?:[ _]?(?:[AP]M|Z|GMT|UTC|[+-]\d\d:?\d\d)){0,3}(?:[ _]m=[+-][\d.]+| \([A-Za-z ]+ Time\))?`;
const TIME_OF_DAY = String.raw`\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?${ZONE}`;
const DATES = [
  String.raw`(?<year>\d{4})(?<mark>[-/_.])(?<month>\d\d?)\k<mark>(?<day>\d\d?)(?:T\d\d(?![\d:]))?`,
  String.raw`(?<compact>20\d\d[01]\d[0-3]\d)(?:[T_-]?\d{4}(?:\d\d)?Z?)?`,
  String.raw`\d\d?[/.]\d\d?[/.]\d{4}`,
  String.raw`${WEEKDAY}${MONTH}[ _]{1,2}\d\d?,?(?:[ _]${TIME_OF_DAY}(?:[ _][A-Z]{3,4})?)?[ _]\d{4}`,
  String.raw`${WEEKDAY}\d\d?[ _-]${MONTH}[ _-]\d{4}`,
];
const EPOCH = String.raw`(?<epoch>[12]\d{9})(?:\d{3}){0,3}(?:\.\d+)?`;
const TIME = new RegExp(
  String.raw`(?<!\d)(?:(?<date>${DATES.join('|')})(?:,?[T _]${TIME_OF_DAY})?|${EPOCH}|${TIME_OF_DAY})(?!\d)`,
  'g',
);
const UUID = /[\da-f]{8}(?:[-_][\da-f]{4}){3}[-_][\da-f]{12}/gi;
/** A pointer has more digits than a 32-bit constant. A Java identity hash follows its class. */
const ADDRESS =
  /(?<=at[ _])0x[\da-fA-F]+|0x(?:0000)?[1-9a-fA-F][\da-fA-F]{8,11}(?![\da-fA-F])|(?<=[\w;])@[\da-f]{5,8}(?![\da-z])/g;
/** What a reader or a runner adds to the second of two equal names. */
const REPEAT = / ?#\d+$/;
const WORD = /[\p{L}\d]+/gu;
const TOKEN = /[\w+/=-]+/g;
const MASKED_RUN = /[-_+/=.]{0,3}\0[-_+/=.\0]*/g;

/** Each gives equal texts for names that may be one test's. The first is the strictest. */
export function shapesFor(before: readonly string[], after: readonly string[]): ((name: string) => string)[] {
  const shapes = new Map([...before, ...after].map((name) => [name, withoutValues(name)]));
  const base = (name: string): string => shapes.get(name)!;
  // A random token has no form of its own, but it is found on one side only.
  const withoutUnshared = (part: RegExp): ((name: string) => string) => {
    const partsOf = (names: readonly string[]): Set<string> =>
      new Set(names.flatMap((name) => base(name).match(part) ?? []));
    const [older, newer] = [partsOf(before), partsOf(after)];
    return (name) => masked(base(name), part, (text) => !older.has(text) || !newer.has(text));
  };
  return [
    (name) => withMembersSorted(base(name)),
    (name) => base(name).match(WORD)?.sort().join(' ') ?? name,
    withoutUnshared(WORD),
    (name) => masked(base(name), WORD, (word) => /\d/.test(word)),
    withoutUnshared(TOKEN),
  ];
}

/**
 * Whether two names differ only by addresses, the order of members, or times near `now`.
 * These may come out the same twice in a row, so running the test again would prove nothing.
 */
export function isEvidentChange(before: string, after: string, now: number): boolean {
  const shape = (name: string): string => {
    const bare = name.replace(ADDRESS, MASK).replace(TIME, MASK);
    return withMembersSorted(bare === name ? name : bare.replace(REPEAT, ''));
  };
  if (shape(before) !== shape(after)) return false;
  return [...after.replace(ADDRESS, MASK).matchAll(TIME)].every(
    (time) => before.includes(time[0]) || isRecent(time.groups!, now),
  );
}

/** Whether a name has every plain word that two spellings of one test share. */
export function hasWordsOf(name: string, first: string, second: string): boolean {
  const wordsOf = (text: string): Set<string> => new Set(withoutValues(text).match(WORD));
  const [own, others] = [wordsOf(name), wordsOf(second)];
  return [...wordsOf(first)].every((word) => own.has(word) || !others.has(word) || !/^\p{L}{3,}$/u.test(word));
}

/** The parts that two names of one test share, between which anything may stand. */
export function constantParts(name: string, other: string): string[] {
  const shared = new Set(withoutValues(other).match(WORD));
  return withoutValues(name)
    .replace(WORD, (word) => (shared.has(word) ? word : MASK))
    .replace(/[{[][^{}[\]]*,[^{}[\]]*[}\]]/g, MASK)
    .split(MASKED_RUN);
}

function isRecent(
  { date, year, month, day, compact, epoch }: Record<string, string | undefined>,
  now: number,
): boolean {
  const isNear = (time: number): boolean => Math.abs(time - now) < RECENT_MS;
  if (epoch) return isNear(Number(epoch) * 1000);
  if (!date) return true;
  if (year) return isNear(Date.UTC(Number(year), Number(month) - 1, Number(day)));
  const text = compact?.replace(/(....)(..)(..)/, '$1-$2-$3') ?? date.replaceAll('_', ' ');
  const dayFirst = text.replace(/^(\d+)[/.](\d+)[/.]/, '$2/$1/');
  return isNear(Date.parse(text)) || isNear(Date.parse(dayFirst));
}

function withoutValues(name: string): string {
  return name.replace(REPEAT, '').replace(UUID, MASK).replace(ADDRESS, MASK).replace(TIME, MASK);
}

function masked(text: string, part: RegExp, isVariable: (part: string) => boolean): string {
  return withMembersSorted(text.replace(part, (found) => (isVariable(found) ? MASK : found)).replace(MASKED_RUN, MASK));
}

/** Sorts what commas divide within braces and square brackets, at any depth. A tuple keeps its order. */
function withMembersSorted(text: string): string {
  if (!text.includes(',')) return text;
  const open: string[][] = [];
  let members = [''];
  const append = (piece: string): void => void members.push(members.pop()! + piece);
  for (const piece of text.split(/([{}[\]()]|,[ _]?)/)) {
    if (/^[{[(]/.test(piece)) {
      append(piece);
      open.push(members);
      members = [''];
    } else if (/^[}\])]/.test(piece) && open.length > 0) {
      const trimmed = members.map((member) => member.trim());
      members = open.pop()!;
      append((piece === ')' ? trimmed : trimmed.sort()).join() + piece);
    } else if (piece.startsWith(',')) members.push('');
    else append(piece);
  }
  return [...open, members].map((level) => level.join()).join('');
}
