// eslint-disable-next-line no-control-regex
const COLOUR_CODE = /\x1b\[[\d;]*[A-Za-z]/g;

export function asShown(text: string): string {
  return text.replace(COLOUR_CODE, '');
}
