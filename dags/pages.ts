/** A workflow's payload is 2 MB at most, so a value that may be larger travels as pages of its JSON. */
export interface Page {
  text: string;
  last: boolean;
}

const CHARACTERS_PER_PAGE = 500_000;

export function jsonPage(value: unknown, from: number): Page {
  const json = JSON.stringify(value);
  const to = from + CHARACTERS_PER_PAGE;
  return { text: json.slice(from, to), last: to >= json.length };
}

/** The value must not change between its pages. */
export async function fromJsonPages<Value>(fetch: (from: number) => Promise<Page>): Promise<Value> {
  for (let json = ''; ;) {
    const { text, last } = await fetch(json.length);
    json += text;
    if (last) return JSON.parse(json) as Value;
  }
}
