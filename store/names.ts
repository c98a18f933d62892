/**
 * File names are bytes, and need not be UTF-8. A tree therefore holds each name as a Latin-1 string, one character
 * for each byte. These convert to and from that form.
 */

// eslint-disable-next-line no-control-regex
const ASCII = /^[\x00-\x7f]*$/;

export function fromText(text: string): string {
  return ASCII.test(text) ? text : Buffer.from(text).toString('latin1');
}

export function toText(name: string): string {
  return ASCII.test(name) ? name : Buffer.from(name, 'latin1').toString();
}

export function toFsPath(name: string): string | Buffer {
  return ASCII.test(name) ? name : Buffer.from(name, 'latin1');
}
