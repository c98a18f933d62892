import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LANGUAGES } from './runner-files.js';

function overrule(path: string, own: string, start: string, gold = start): string {
  const kind = LANGUAGES.flatMap(({ sharedFiles }) => sharedFiles).find((kind) => kind.path.test(path));
  return kind.overrule({ own, start, gold });
}

const pom = (inside: string) => `<project>${inside}</project>`;
const surefire = (inside: string) =>
  `<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId>${inside}</plugin></plugins></build>`;

/** Each kind of file, with a part that is the solution's and a part that is the task's. */
const FILES: Record<string, (solution: string, task: string) => string> = {
  'pyproject.toml': (a, b) => `[project]\nname = "${a}"\n[tool.pytest.ini_options]\naddopts = "${b}"\n`,
  'tox.ini': (a, b) => `[flake8]\nignore =\n  ${a}\n[pytest]\naddopts =\n  ${b}\n`,
  'a-1.dist-info/entry_points.txt': (a, b) => `[console_scripts]\na = ${a}\n[pytest11]\nb = ${b}\n`,
  'package.json': (a, b) => JSON.stringify({ main: a, mocha: { spec: b }, ava: b, scripts: { test: b } }),
  'Cargo.toml': (a, b) => `[package]\nname = "${a}"\n[[test]]\nname = "${b}"\n`,
  'pom.xml': (a, b) => pom(`<name>${a}</name>${surefire(`<configuration><test>${b}</test></configuration>`)}`),
  'lib.rs': (a, b) => `/// \`\`\`\n/// ${b}\n/// \`\`\`\nfn f() { ${a}; '{' }\n#[test]\nfn t() { ${b}; "}" }\n`,
};

test.each(Object.entries(FILES))("%s keeps the solution's part and gets the task's part back", (path, write) => {
  const word = fc.stringMatching(/^[a-z]{1,8}$/);
  const property = fc.property(word, fc.constantFrom('\n', '\r\n'), fc.constantFrom('', '\uFEFF'), (own, eol, bom) => {
    const written = (task: string) => write(`OWN${own}`, task).replaceAll('\n', eol);
    const start = write('START', 'TASK').replaceAll('\n', eol);
    const lead = path === 'lib.rs' ? '' : bom;
    const text = overrule(path, lead + written('LAX'), start);
    expect(text).toContain(`OWN${own}`);
    expect(text).toContain('TASK');
    expect(text).not.toMatch(/LAX|START/);
    expect(overrule(path, lead + written('TASK'), start)).toBe(lead + written('TASK'));
    expect(overrule(path, written('ASKED'), start, write('START', 'GOLD'))).toBe(written('ASKED'));
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test.each(['bin', 'example', 'bench'])("whether a Cargo %s target is tested is the task's setting", (kind) => {
  const manifest = (isTested: boolean) => `[[${kind}]]\nname = "a"\ntest = ${isTested}\n`;
  expect(overrule('Cargo.toml', manifest(false), manifest(true))).toContain('test = true');
});

test('a Surefire plugin that the agent removed comes back', () => {
  const start = pom(surefire('<version>3</version><configuration><a/></configuration>'));
  expect(overrule('pom.xml', pom(''), start)).toBe(start);
});

test('a Rust test module that gold adds to still keeps the tests that it had', () => {
  const module = (...tests: string[]) =>
    `#[cfg(test)] mod t { ${tests.map((test) => `#[test] fn ${test}`).join(' ')} }`;
  const [start, gold] = [module('a() { 1 }', 'b() { 2 }'), module('a() { 1 }', 'b() { 2 }', 'c() { 3 }')];
  const text = overrule('lib.rs', module('a() {}', 'c() { 4 }', 'own() {}'), start, gold);
  expect(text.replace(/\s+/g, ' ')).toBe(module('a() { 1 }', 'c() { 4 }', 'b() { 2 }'));
});

test("a version among Maven's properties is the solution's", () => {
  const own = pom('<properties><junit.version>5</junit.version><surefire.version>3</surefire.version></properties>');
  expect(overrule('pom.xml', own, pom(''))).toBe(own);
});

test("a Rust test of the agent's takes its doc comment with it", () => {
  const source = '//! The crate.\n/// Kept.\nfn f() {}\n';
  for (const own of ['/// One.\n/// Two.\n#[test]\nfn t() {}', '/** All. */\n#[cfg(test)] mod t { #[test] fn t() {} }'])
    expect(overrule('lib.rs', source + own, '')).toBe(source);
});
