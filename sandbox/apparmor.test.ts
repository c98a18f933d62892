import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../e2e/scratch.js';
import { namespaceAdvice } from './apparmor.js';

test("AppArmor is named only where it restricts, with a profile for bwrap's real path", async () => {
  const folder = scratch({ bwrap: '', on: '1\n', off: '0\n' });
  symlinkSync('bwrap', join(folder, 'link'));
  const advice = (setting: string) => namespaceAdvice(join(folder, 'link'), join(folder, setting));

  expect(await advice('on')).toContain(`profile bwrap "${folder}/bwrap" flags=(unconfined) { userns, }`);
  for (const setting of ['off', 'absent']) expect(await advice(setting)).toBe('allow unprivileged user namespaces');
});
