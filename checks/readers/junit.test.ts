import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readJUnit } from './index.js';

async function read(files: Record<string, string | Buffer>) {
  const reports = Object.entries(files).map(([name, content]) => ({
    name,
    content: Readable.from([...Buffer.from(content)].map((byte) => Buffer.of(byte))),
  }));
  const reading = await readJUnit(reports, ['/box/work', '/box/tmp']);
  return reading && { tests: Object.fromEntries(reading.tests), gaps: reading.gaps.map(({ within }) => within) };
}

const suite = (body: string) => `<testsuite name="s">${body}</testsuite>`;
const PASS = suite('<testcase name="é"/>');
const FAIL = suite('<testcase name="é"><failure/></testcase>');
const declared = (encoding: string) => `<?xml version="1.0" encoding="${encoding}"?>${PASS}${' '.repeat(200)}`;

test.each([
  ['UTF-8 with a mark', Buffer.from(`\ufeff${declared('UTF-8')}`)],
  ['UTF-16 with a mark', Buffer.from(`\ufeff${declared('UTF-8')}`, 'utf16le')],
  ['big-endian UTF-16 with a mark', Buffer.from(`\ufeff${PASS}`, 'utf16le').swap16()],
  ['UTF-8 that claims to be UTF-16', declared('utf-16')],
  ['an unknown encoding', declared('unheard-of')],
  ['a blank line before the declaration', `\r\n${declared('UTF-8')}`],
])('reads %s', async (_, content) => {
  expect(await read({ '': content })).toEqual({ tests: { 's > é': 'passed' }, gaps: [] });
});

test('bytes that are not UTF-8 change a name, but not its verdict', async () => {
  const content = Buffer.from(declared('ISO-8859-1'), 'latin1');
  expect(await read({ '': content })).toEqual({ tests: { 's > \ufffd': 'passed' }, gaps: [] });
});

test('control characters, and what a test printed, change nothing', async () => {
  const printed = '<system-out>\0&#x0;]]><![CDATA[<testcase name="a"/>]]></system-out>';
  const report = suite(`<testcase name="\x1b[31ma&#27;[0m (5 ms)"><failure message="\x07"/>${printed}</testcase>`);
  expect(await read({ '': report })).toEqual({ tests: { 's > a': 'failed' }, gaps: [] });
});

test('entities are never expanded', async () => {
  const report = `<!DOCTYPE testsuite [<!ENTITY a "boom">]>${suite('<testcase name="&a;"/>')}`;
  expect(await read({ '': report })).toEqual({ tests: {}, gaps: [''] });
});

test('packages stay apart, whichever others have a report and whatever it is called', async () => {
  const both = await read({ 'b/target/surefire-reports/TEST-s.xml': FAIL, 'a/junit-17.xml': PASS });
  expect(both.tests).toEqual({ 'a > s > é': 'passed', 'b > s > é': 'failed' });
  expect((await read({ 'a/2031-01-02/junit-f3.xml': PASS })).tests).toEqual({ 'a > s > é': 'passed' });
});

test('equal names in one folder are numbered', async () => {
  const { tests } = await read({ 'reports/b.xml': FAIL, 'reports/a.xml': PASS });
  expect(tests).toEqual({ 's > é': 'passed', 's > é #2': 'failed' });
});

test('a broken report is a gap in its own package', async () => {
  const reading = await read({ 'a/r.xml': PASS, 'b/r.xml': '', 'c/r.xml': 'Segmentation fault' });
  expect(reading).toEqual({ tests: { 'a > s > é': 'passed' }, gaps: ['b > ', 'c > '] });
});

test('other XML, and a report that was never written, are not recognised', async () => {
  expect(await read({ '': '', 'failsafe-summary.xml': '<failsafe-summary/>' })).toBeNull();
});

test.each([
  suite('<testcase name="a"/><error message="teardown"/>'),
  '<testsuite name="s" errors="1"><testcase name="a"/></testsuite>',
])('a suite that fails while its cases pass has a gap: %s', async (report) => {
  expect(await read({ '': report })).toEqual({ tests: { 's > a': 'passed' }, gaps: ['s > '] });
});

test('property: a report reads as written, and has a gap wherever it is cut', async () => {
  const children = { passed: '', failed: '<error/>', skipped: '<skipped/>' };
  const result = fc.tuple(fc.stringMatching(/^[a-c <&"é]{0,6}$/), fc.constantFrom('passed', 'failed', 'skipped'));
  const property = fc.asyncProperty(fc.array(result), fc.nat(), async (results, cut) => {
    const escape = (text: string) => text.replace(/[<&"]/g, (character) => `&#${character.charCodeAt(0)};`);
    const cases = results.map(
      ([name, verdict], n) => `<testcase name="${escape(name)}${n}">${children[verdict]}</testcase>`,
    );
    const report = suite(cases.join(''));
    const tests = Object.fromEntries(results.map(([name, verdict], n) => [`s > ${name}${n}`, verdict]));
    expect(await read({ 'r.xml': report })).toEqual({ tests, gaps: [] });

    const truncated = await read({ 'r.xml': report.slice(0, cut % report.length) });
    expect(truncated.gaps).toEqual(['']);
    expect(tests).toMatchObject(truncated.tests);
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

async function verdictsIn(suite: string, cases: string) {
  const content = Readable.from([Buffer.from(`<testsuite name="${suite}">${cases}</testsuite>`)]);
  const { tests, gaps } = await readJUnit([{ name: '', content }], []);
  return { tests: Object.fromEntries(tests), gaps: gaps.map(({ within }) => within) };
}

test.each([
  ['status="run" result="completed"', 'passed'],
  ['status="run" result="skipped"', 'skipped'],
  ['result="suppressed"', 'skipped'],
  ['status="Ignored"', 'skipped'],
  ['status="pending"', 'skipped'],
  ['status="FAILURE"', 'failed'],
  ['status="errored"', 'failed'],
  ['status="timeout"', 'failed'],
  ['status="run" result="interrupted"', 'failed'],
])('a case with %s is %s', async (attributes, verdict) => {
  expect((await verdictsIn('s', `<testcase name="a" ${attributes}/>`)).tests).toEqual({ 's > a': verdict });
});

test('a case with no classname is a test, unless pytest could not collect it', async () => {
  const cases = `<testcase name="a"/><testcase name="b"><failure/></testcase>
    <testcase classname="" name="test_c"><error message="collection failure"/></testcase>`;
  expect(await verdictsIn('pytest', cases)).toEqual({ tests: { a: 'passed', b: 'failed' }, gaps: ['test_c'] });
});

test('a case with no name is a test if it passed, and a gap if it failed', async () => {
  const cases = '<testcase classname="A"/><testcase classname="A"/><testcase classname="B"><error/></testcase>';
  const tests = { 's > A > (unnamed)': 'passed', 's > A > (unnamed) #2': 'passed' };
  expect(await verdictsIn('s', cases)).toEqual({ tests, gaps: ['s > B > '] });
});
