import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HOOK_AGENTS } from './hook-agents.js';
import { withGitHook, withHooks, withoutGitHook, withoutHooks } from './hook-settings.js';

const COMMAND = 'pawl guard --hook claude-code';
const install = (text, agent = 'claude-code') => withHooks('s.json', text, HOOK_AGENTS[agent], COMMAND);

test('installing twice is installing once, and removing gives back the file as it was saved', () => {
  const theirs = [{ matcher: '', hooks: [{ type: 'command', command: 'make lint && pawl guard --hook codex' }] }];
  const hooks = fc.dictionary(fc.constantFrom('Stop', 'PreToolUse', 'SessionStart'), fc.constant(theirs), {
    minKeys: 1,
  });
  const settings = fc.record({ model: fc.string(), hooks, env: fc.constant({ A: '1' }) }, { requiredKeys: ['model'] });
  const saving = fc.tuple(
    fc.constantFrom(2, 4, '\t'),
    fc.constantFrom('\n', '\r\n'),
    fc.constantFrom('', '\ufeff', '// Ours.\n'),
  );
  fc.assert(
    fc.property(settings, saving, (data, [indent, lineEnd, lead]) => {
      const text = `${lead}${JSON.stringify(data, null, indent)}\n`.replaceAll('\n', lineEnd);
      const installed = install(text);
      expect(installed.split(COMMAND)).toHaveLength(4);
      expect(JSON.parse(installed.slice(installed.indexOf('{'))).hooks.Stop.slice(0, -1)).toEqual(
        data.hooks?.Stop ?? [],
      );
      expect(install(installed)).toBe(installed);
      expect(withoutHooks('s.json', installed)).toBe(text);
    }),
    { seed: 19 },
  );
});

test('a file that held only the guard goes, and Gemini CLI counts in milliseconds', () => {
  expect(withoutHooks('s.json', install(null))).toBeNull();
  expect(JSON.parse(install('', 'gemini-cli')).hooks.AfterAgent[0].hooks[0].timeout).toBe(1_800_000);
});

test('settings that cannot be read are refused, with the place', () => {
  expect(() => install('{\n  "a": oops\n}')).toThrow(/s\.json:2: it is not JSON/);
  expect(() => install('{"hooks": {"Stop": "x"}}')).toThrow(/hooks\.Stop is not a list/);
});

test("the guard runs first in a user's pre-commit script, which otherwise stays", () => {
  const theirs = '#!/usr/bin/env bash\nset -e\nexec make lint\n';
  const installed = withGitHook('hook', withGitHook('hook', theirs, 'old'), 'pawl guard --staged');
  expect(installed.split('\n').map((line) => line.slice(0, 10))).toEqual([
    '#!/usr/bin',
    'pawl guard',
    'set -e',
    'exec make ',
    '',
  ]);
  expect(withoutGitHook(installed)).toBe(theirs);
  expect(withoutGitHook(withGitHook('hook', null, 'pawl'))).toBeNull();
  expect(() => withGitHook('hook', '#!/usr/bin/python3\n', 'pawl')).toThrow(/no shell script/);
});
