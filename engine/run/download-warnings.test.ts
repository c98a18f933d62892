import { expect, test } from 'vitest';
import { downloadWarnings } from './download-warnings.js';

const warningsFor = (tags: string[], network: string, allowHosts: string[] = []) =>
  downloadWarnings(
    new Map([
      [
        { id: 'toolz', tags },
        { network, allowHosts },
      ],
    ]),
  );

test('a run warns when its agent could download the answer to a carved task', () => {
  expect(warningsFor(['carved'], 'open')).toEqual([expect.stringMatching(/^--network open .* answer to toolz/)]);
  expect(warningsFor(['carved'], 'gateway', ['mirror.example'])).toEqual([
    expect.stringMatching(/^--allow-host mirror.example: .* answer to toolz/),
  ]);
});

test('it does not warn of a closed network, or of another kind of task', () => {
  expect([...warningsFor(['carved'], 'gateway'), ...warningsFor([], 'open')]).toEqual([]);
});
