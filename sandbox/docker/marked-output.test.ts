import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MarkedOutput } from './marked-output.js';

test('however the stream is cut, the marks are found and only what lies between them is passed on', () => {
  const output = fc.array(fc.constantFrom('m', 'mar', 'mark', '\n', 'é', '1')).map((parts) => parts.join(''));
  fc.assert(
    fc.property(output, fc.integer({ min: 1, max: 20 }), (text, size) => {
      const passed = [];
      const marked = new MarkedOutput(
        'mark',
        (chunk) => passed.push(chunk),
        () => undefined,
      );
      const stream = Buffer.from(`mark 12\n${text}mark 0\nlate`);
      for (let at = 0; at < stream.length; at += size) marked.write(stream.subarray(at, at + size));
      expect([Buffer.concat(passed).toString(), marked.numbers]).toEqual([text, [12, 0]]);
    }),
    { seed: 1 },
  );
});
