import { execSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { needs } from './needs.js';
import { pawl } from './pawl.js';

const FIND = 'command -v "${PAWL_TEST_CHROMIUM:-chromium}" || command -v chromium-browser || command -v google-chrome';

let browser;
afterAll(async () => (await browser)?.close());

export const needsChromium = (context) => needs(context, 'Chromium', FIND);
export const reportIn = (folder: string) => pathToFileURL(join(folder, 'report.html')).href;

export const shows = (locator, text: string | RegExp) =>
  expect.poll(() => locator.innerText(), { timeout: 30_000 }).toMatch(text);

/** Starts `pawl view`, and waits until it listens. */
export async function view(cwd: string, ...args: string[]) {
  const server = pawl(['view', ...args], { cwd });
  return { server, url: String((await once(server.stdout, 'data'))[0]).trim() };
}

/** Opens an address. The test fails if the page throws, shows a dialog, or asks for anything from elsewhere. */
export async function openPage(url: string, options = {}) {
  browser ??= chromium.launch({
    executablePath: execSync(FIND, { encoding: 'utf8' }).trim(),
    args: ['--disable-gpu', '--disable-quic'],
  });
  const page = await (await browser).newPage({ viewport: { width: 1360, height: 900 }, ...options });
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('dialog', (dialog) => faults.push(`a dialog: ${dialog.message()}`));
  page.on('console', (message) => message.text().includes('Content Security Policy') && faults.push(message.text()));
  page.on('request', (request) => new URL(request.url()).origin === new URL(url).origin || faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}
