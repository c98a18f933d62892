import assert from 'node:assert/strict';
import { test } from 'node:test';
import { words } from '../src/words.js';

test('splits at spaces and punctuation', () => assert.deepEqual(words('Hello, world 2'), ['Hello', 'world', '2']));
test('finds none in an empty text', () => assert.deepEqual(words(''), []));
