import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { createProgram } from '../dist/cli/program.js';
import { readPage } from './markdown.js';
import { needs, needsBubblewrap } from './needs.js';
import { inRepository } from './pawl.js';
import { readerShell } from './reader-shell.js';
import { scratch } from './scratch.js';
import { firstDifference } from './shown-output.js';

const GUIDES = readdirSync(inRepository('docs/guides')).map((name) => `docs/guides/${name}`);
const PAGES_WITH_COMMANDS = [...GUIDES, 'README.md'];

/** The only reasons for which a block is not run. */
const NOT_RUN = /^# Needs (a paid model|a clone of this repository)\.\n/;

function markdownFiles(): string[] {
  const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '*.md'];
  const listed = execFileSync('git', args, { cwd: inRepository(''), encoding: 'utf8' });
  return listed.split('\0').filter(Boolean).map(inRepository).filter(existsSync);
}

function relativeLinks(file: string): { link: string; target: string; anchor?: string }[] {
  return readPage(file)
    .links.filter((link) => !/^[a-z]+:/.test(link))
    .map((link) => {
      const [path, anchor] = link.split('#').map(decodeURIComponent);
      return { link, target: path ? join(dirname(file), path) : file, anchor };
    });
}

const brokenLinks = (file: string): string[] =>
  relativeLinks(file)
    .filter(({ target, anchor }) => !existsSync(target) || (anchor && !readPage(target).anchors.includes(anchor)))
    .map(({ link }) => link);

const commandNamed = (name?: string) => createProgram().commands.find((command) => command.name() === name);

/** Whether Pawl's command line, or package.json, knows this command. Nothing is run. */
function isAccepted(typed: string): boolean {
  const [program, name = '', ...words] = typed.split(/ +/);
  const { scripts } = JSON.parse(readFileSync(inRepository('package.json'), 'utf8'));
  if (program === 'npm') return name === 'install' || name in scripts;
  if (program !== 'pawl') return program === 'export';
  let accepted = false;
  commandNamed(name)
    ?.action(() => void (accepted = true))
    .parse(words, { from: 'user' });
  return accepted;
}

test.concurrent.for(PAGES_WITH_COMMANDS)('the commands of %s do what it shows', async (page, context) => {
  if (GUIDES.includes(page)) {
    needsBubblewrap(context);
    needs(context, 'perl');
    needs(context, 'the package registries', 'npm view tape version && python3 -m pip index versions pytest');
  }
  const blocks = readPage(inRepository(page)).blocks.filter(({ script }) => !NOT_RUN.test(script));
  context.expect(blocks).not.toEqual([]);
  const shell = await readerShell(context);
  for (const { line, script, shown } of blocks) {
    const { exitCode, output } = await shell(script);
    const where = `${page}:${line} printed:\n${output}\n`;
    context.expect(exitCode, where).toBe(Number(/# exits (\d+)\n$/.exec(script)?.[1] ?? 0));
    if (shown) context.expect.soft(firstDifference(shown, output), where).toBeUndefined();
  }
});

test.for(PAGES_WITH_COMMANDS)('the commands of %s that no test can run are valid, and show no output', (page) => {
  const blocks = readPage(inRepository(page)).blocks.filter(({ script }) => NOT_RUN.test(script));
  const commands = blocks.flatMap(({ script }) => script.replace(/#.*/g, '').split(/\n|&&/)).map((one) => one.trim());
  expect(commands.filter((typed) => typed && !isAccepted(typed))).toEqual([]);
  expect(blocks.filter(({ shown }) => shown)).toEqual([]);
});

test.for(PAGES_WITH_COMMANDS)('the commands and flags that the text of %s names exist', (page) => {
  const { commands } = createProgram();
  const unknown = readPage(inRepository(page)).inlineCode.filter((code) => {
    const name = /^pawl (\S+)/.exec(code)?.[1];
    if (!name && !code.startsWith('--')) return false;
    const flags = code.match(/--[\w-]+/g) ?? [];
    return !commands
      .filter((command) => !name || command.name() === name)
      .some(({ options }) => flags.every((flag) => options.some(({ long }) => long === flag)));
  });
  expect(unknown).toEqual([]);
});

test('every relative link leads to a file, and to a heading if it names one', () => {
  expect(markdownFiles().flatMap((file) => brokenLinks(file).map((link) => `${file}: ${link}`))).toEqual([]);
});

test('the index lists every page of the manual', () => {
  const index = inRepository('docs/README.md');
  const listed = [index, ...relativeLinks(index).map(({ target }) => target)];
  const pages = markdownFiles().filter((file) => file.startsWith(inRepository('docs/')));
  expect(listed).toEqual(expect.arrayContaining(pages));
});

test('a link to a missing file or heading is found', () => {
  const folder = scratch({
    'a.md': '[1](b.md#the---json-flag) [2](b.md#same-1) [3](b.md#comment) [4](#same) ![5](c.png) `[6](code.md)`',
    'b.md': '# The `--json` flag\n## Same\n## Same\n```sh\n# Comment\n```\n',
  });
  expect(brokenLinks(join(folder, 'a.md'))).toEqual(['b.md#comment', '#same', 'c.png']);
});

test.for([
  ['at 1a2b3c4 in 20ms', 'at 9f8e7d6 in 1m 2.5s', undefined],
  ['…\nb … d\n…', 'a\nb c d', undefined],
  ['3 passed', '4 passed', 'not printed there: 3 passed'],
  ['b\n…\na', 'a\nb', 'not printed there: b'],
  ['a … c', 'a b\nb c', 'not printed there: a … c'],
  ['a', 'a\nb', 'more was printed after the last line'],
] as const)('shown output %j is compared with %j', ([shown, printed, difference]) => {
  expect(firstDifference(shown, printed)).toBe(difference);
});
