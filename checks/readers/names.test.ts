import { expect, test } from 'vitest';
import { nameCleaner } from './names.js';

test.each([
  ['loads /tmp/run (1)/work/src/a.js', 'loads src/a.js'],
  ['starts in /tmp/run (1)/work', 'starts in .'],
  ['writes /scratch/x9Z/out.txt twice', 'writes <tmp> twice'],
  ['TestA/writes_/tmp/x9Z', 'TestA/writes_<tmp>'],
  ['reads /home/me/.config', 'reads ~/.config'],
  ['keeps /home/media and /srv/tmp/a', 'keeps /home/media and /srv/tmp/a'],
  ['sorts (1.5 s) [20ms]', 'sorts'],
  ['sorts in 12ms', 'sorts in <time>'],
  ['parse[5s] (2 rows)', 'parse[5s] (2 rows)'],
  ['\x1b[31mred\x1b[0m', 'red'],
])('%j is named %j', (raw, name) => {
  expect(nameCleaner(['/tmp/run (1)/work', '/scratch/', '/home/me'])(raw)).toBe(name);
});
