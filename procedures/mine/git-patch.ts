import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import type { Entry } from './history.js';
import { hunksOf, type Hunk } from './hunks.js';
import { Weave } from './weave.js';

const BASE_85 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
const BYTES_PER_LINE = 52;

export function editPatch(path: string, hunks: readonly Hunk[]): string {
  return titleOf(path) + bodyOf(nameOf('a', path), nameOf('b', path), hunks);
}

/** A patch that applies to exactly `before`: a new or deleted file, a binary one, a link, or a change of mode. */
export function wholeFilePatch(path: string, before: Entry | undefined, after: Entry | undefined): string {
  if (before && after && (before.mode === '120000') !== (after.mode === '120000')) {
    return wholeFilePatch(path, before, undefined) + wholeFilePatch(path, undefined, after);
  }
  const head = titleOf(path) + modesOf(before, after);
  const [old, current] = [before?.content ?? '', after?.content ?? ''];
  if (old === current) return head;
  const keptMode = before?.mode === after?.mode ? ` ${after!.mode}` : '';
  const index = `index ${objectId(before)}..${objectId(after)}${keptMode}\n`;
  if (old.includes('\0') || current.includes('\0')) {
    return `${head}${index}GIT binary patch\n${literal(current)}${literal(old)}`;
  }
  const weave = new Weave(old);
  weave.edit(0, current);
  const hunks = hunksOf(weave, { unit: 0, isAncestor: () => false, isUnordered: () => false }, 3);
  const [from, to] = [before ? nameOf('a', path) : '/dev/null', after ? nameOf('b', path) : '/dev/null'];
  return head + index + bodyOf(from, to, hunks);
}

function titleOf(path: string): string {
  return `diff --git ${nameOf('a', path)} ${nameOf('b', path)}\n`;
}

function modesOf(before: Entry | undefined, after: Entry | undefined): string {
  if (!before) return `new file mode ${after!.mode}\n`;
  if (!after) return `deleted file mode ${before.mode}\n`;
  return before.mode === after.mode ? '' : `old mode ${before.mode}\nnew mode ${after.mode}\n`;
}

function bodyOf(from: string, to: string, hunks: readonly Hunk[]): string {
  const texts = hunks.map(({ oldStart, newStart, rows }) => {
    const range = (start: number, without: string): string => {
      const count = rows.filter(({ sign }) => sign !== without).length;
      return `${count === 0 ? start - 1 : start},${count}`;
    };
    const lines = rows.map(
      ({ sign, text }) => sign + text + (text.endsWith('\n') ? '' : '\n\\ No newline at end of file\n'),
    );
    return `@@ -${range(oldStart, '+')} +${range(newStart, '-')} @@\n${lines.join('')}`;
  });
  return `--- ${from}\n+++ ${to}\n${texts.join('')}`;
}

function nameOf(side: string, path: string): string {
  const escaped = path.replace(/[^ -~]|["\\]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`);
  return /[ \\]/.test(escaped) ? `"${side}/${escaped}"` : `${side}/${path}`;
}

function objectId(entry: Entry | undefined): string {
  if (!entry) return '0'.repeat(40);
  return createHash('sha1').update(`blob ${entry.content.length}\0${entry.content}`, 'latin1').digest('hex');
}

/** Deflated bytes in git's base 85, each line led by a letter for its length. */
function literal(content: string): string {
  const packed = deflateSync(Buffer.from(content, 'latin1'));
  let text = `literal ${content.length}\n`;
  for (let start = 0; start < packed.length; start += BYTES_PER_LINE) {
    const bytes = packed.subarray(start, start + BYTES_PER_LINE);
    const padded = Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4);
    text += BASE_85[9 + bytes.length];
    for (let at = 0; at < padded.length; at += 4) {
      const word = padded.readUInt32BE(at);
      for (let place = 4; place >= 0; place--) text += BASE_85[Math.floor(word / 85 ** place) % 85];
    }
    text += '\n';
  }
  return `${text}\n`;
}
