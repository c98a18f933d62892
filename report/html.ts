import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';

const asset = (name: string): string => readFileSync(new URL(`../page/${name}`, import.meta.url), 'utf8');

/** The page. With no data in it, it asks its server for each part. */
export async function* html(data: AsyncIterable<[key: string, value: unknown]> | null): AsyncGenerator<string> {
  const script = asset('main.js');
  // Whatever a name or a log may hold, only this script runs, and it can reach no other host.
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash('sha256').update(script).digest('base64')}'`,
    "style-src 'unsafe-inline'",
    'img-src data:',
    "base-uri 'none'",
    ...(data ? [] : ["connect-src 'self'"]),
  ];
  yield `<!doctype html>
<html lang="en"${data ? '' : ' data-live'}>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Pawl</title>
<style>${asset('main.css')}</style>
<div id="app"><noscript>This report needs JavaScript.</noscript></div>
`;
  for await (const [key, value] of data ?? []) {
    yield `<script type="application/json" id="${key.replaceAll('&', '&amp;')}">${JSON.stringify(value).replaceAll('<', '\\u003c')}</script>\n`;
  }
  yield `<script>${script}</script>\n</html>\n`;
}
