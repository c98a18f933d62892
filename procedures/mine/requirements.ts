import { createHash } from 'node:crypto';

const ID_WORDS = 5;
const ID_LETTERS = 48;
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
    title: listed.join(' '),
    text: `Make these behaviours work:\n${listed.map((topic) => `- ${topic}`).join('\n')}`,
  };
}

/** Ids from the titles' first words. Equal ones are all told apart by a digest, since a counter would order them. */
export function unitIds(units: readonly { title: string; hash: string }[]): string[] {
  const slugs = units.map(({ title }) => {
    const subject = title.split('\n')[0]!.replace(/^(feat|fix|chore|perf|refactor)(\([^)]*\))?!?:/i, '');
    const words = subject.toLowerCase().match(/[a-z][a-z0-9]*/g) ?? ['unit'];
    return words.slice(0, ID_WORDS).join('-').slice(0, ID_LETTERS);
  });
  return slugs.map((slug, unit) => {
    if (slugs.indexOf(slug) === slugs.lastIndexOf(slug)) return slug;
    return `${slug}_${createHash('sha256').update(units[unit]!.hash).digest('hex').slice(0, 8)}`;
  });
}
