import { expect, test } from 'vitest';
import { allowedBy } from './allow-list.js';

test.for([
  ['a.example:*', 'a.example', 'wildcard'],
  ['*.example:*', 'a.example', 'wildcard'],
  ['a.example:*', 'b.a.example', null],
  ['a.example', 'a.example', null],
  ['a.example:8080', 'a.example', 'name'],
])('%s allows port 8080 of %s by %s', ([pattern, hostname, how]) => {
  expect(allowedBy([pattern], { hostname, port: 8080 })).toBe(how);
});
