import { expect, test } from 'vitest';
import { chooseBuilder } from './builder.js';

const HERE_DOCUMENT = "FROM a\nRUN cat > /b \\\n  <<'END'\nb\nEND\n";

test.for([
  ['1.41', 'FROM a\nRUN echo "a <<b" $((1<<n))', false, false],
  ['1.41', 'FROM a\nCOPY --chmod=755 b /', true, false],
  ['1.41', HERE_DOCUMENT, false, true],
  ['1.41', `# syntax=docker/dockerfile:1\n${HERE_DOCUMENT}`, true, false],
  ['1.38', 'FROM a\nRUN --mount=type=cache,target=/b c', false, true],
  ['1.45', HERE_DOCUMENT, true, false],
  ['1.45', 'FROM a', true, false],
])('API %s and %j: BuildKit %s, fault %s', ([ApiVersion, text, useBuildKit, hasFault]) => {
  const chosen = chooseBuilder({ ApiVersion, Version: '1' }, 'Dockerfile', text);
  expect([chosen.useBuildKit, 'fault' in chosen]).toEqual([useBuildKit, hasFault]);
});
