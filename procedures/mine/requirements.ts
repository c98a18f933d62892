import { createHash } from 'node:crypto';

const ID_WORDS = 5;
const ID_LETTERS = 48;
const FILLER = /^(a|an|the|and|or|of|to|in|on|at|by|as|for|from|with|when|that|is|are|be|it|its|test|tests|should)$/;
const COMMIT_TYPE = /^(\* )?(feat|fix|chore|perf|refactor)(\([^)]*\))?!?:/i;
const BOOKKEEPING_LINE =
  /^(merge (pull request|(remote-tracking )?branch|tag|commit)\b|\(cherry picked from|#\s|(\w+(-\w+)+|depends on|fixes|closes|refs|cc):\s)/i;
/** Numbers that tell when a commit was made: releases, tickets, hashes, dates and steps. */
const ORDER_MARKS = [
  /(?:\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|see|refs?|after) +)?(?:#\d+|https?:\/\/\S+\/(?:issues|pull|commit)\/\w+)/gi,
  /(?<![\d.])\bv?\d+\.\d+\.\d+(?:-[\w.]+)?(?!\.?\d)|\bv\d+\.\d+\b/g,
  /\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}\b/g,
  /\b(?:step|part|phase|stage|commit|patch|day|task) +\d+(?: *(?:\/|of) *\d+)?\b/gi,
  /^\d+[.):] |\[\d+\/\d+\]|^\[?[A-Z]{2,}-\d+\]?(?=:)|\[[A-Z]{2,}-\d+\]|^\d{4}-\d\d-\d\d\b/g,
];

/** A commit message without trailers, and without the numbers that would give away its place in the history. */
export function withoutOrder(message: string): string {
  const lines = message
    .split(/\r?\n/)
    .filter((line, at) => !BOOKKEEPING_LINE.test(line) || (at === 0 && /^\S+:/.test(line)));
  const scrubbed = lines.map((line) => {
    const rest = ORDER_MARKS.reduce((text, mark) => text.replace(mark, ''), line);
    if (rest === line) return line.trimEnd();
    return rest
      .replace(/(?<!\w)(\([ ,]*\)|\[ *\])/g, '')
      .replace(/ +/g, ' ')
      .replace(/^[ :,.-]+|[ :,-]+$/g, '');
  });
  return scrubbed
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

/** Joins messages, without the lines that say a title again, as a squashed or merged branch's do. */
export function joinMessages(messages: readonly string[]): string {
  const titles = new Set<string>();
  const lines = messages.flatMap((message) =>
    [...message.split('\n'), ''].filter((line, at, all) => {
      const words = line
        .replace(COMMIT_TYPE, '')
        .toLowerCase()
        .match(/[\p{L}\p{N}]+/gu)
        ?.join(' ');
      if (!words || /^\s/.test(line)) return true;
      if (titles.has(words)) return false;
      if (at === 0 || (line.startsWith('* ') && all[at - 1] === '')) titles.add(words);
      return true;
    }),
  );
  return lines
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

/** "Release 1.2.3" and "wip" ask for nothing. */
export function isInformative(requirement: string): boolean {
  const words = requirement.match(/[\p{L}\p{N}]+/gu) ?? [];
  const informative = words.filter((word) => !/^(release|version|bump|chore|to|wip)$/i.test(word));
  return informative.length > 1 || /\p{Lo}{2}/u.test(requirement);
}

/** The last resort: what the tests are called, without their files or their assertions. */
export function fromTestNames(tests: readonly string[]): { title: string; text: string } {
  const topics = tests.map((name) => {
    const parts = name.replace(/ #\d+$/, '').split(/ > |::/);
    const informative = parts.filter(
      (part) => !/^\S+\.\w+$|^\S+\/\S+$|^should be (\w+ )?(equal|equivalent|truthy|falsy)$/.test(part),
    );
    return (informative.length > 0 ? informative : parts.slice(-1)).join(': ');
  });
  const listed = [...new Set(topics)];
  return {
    title: listed[0] ?? '',
    text: `Make these behaviours work:\n${listed.map((topic) => `- ${topic}`).join('\n')}`,
  };
}

/**
 * Ids from the titles' first words. Equal ones take more words, and then a test's. As a last resort they are all told
 * apart by a digest, since a counter would order them.
 */
export function unitIds(units: readonly { title: string; tests: readonly string[]; hash: string }[]): string[] {
  const choices = units.map(({ title, tests, hash }) => {
    const words = wordsOf(title.split('\n')[0]!.replace(COMMIT_TYPE, ''));
    const telling = words.filter((word) => !FILLER.test(word));
    const tested = wordsOf(fromTestNames(tests).title).filter((word) => !FILLER.test(word) && !words.includes(word));
    const first = words.length > ID_WORDS ? telling.slice(0, ID_WORDS) : words;
    const slugs = [first, telling, [...first, ...tested.slice(0, ID_WORDS)]].map(slugOf).filter(Boolean);
    return [...slugs, `${slugs[0] ?? 'unit'}_${createHash('sha256').update(hash).digest('hex').slice(0, 8)}`];
  });
  return choices.map((own) => own.find((id) => choices.every((other) => other === own || !other.includes(id)))!);
}

function wordsOf(text: string): string[] {
  const plain = text.normalize('NFKD').replace(/[\p{M}'’]/gu, '');
  return plain.toLowerCase().match(/(?<![a-z0-9])[a-z][a-z0-9]*/g) ?? [];
}

/** As many whole words as fit. */
function slugOf(words: readonly string[]): string {
  const slug = words.join('-');
  return slug.length <= ID_LETTERS ? slug : slug.slice(0, ID_LETTERS + 1).replace(/-[^-]*$|.$/, '');
}
