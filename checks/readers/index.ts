export { READER_ENV } from './environment.js';
export { readJUnit } from './junit.js';
export { readOutput } from './output.js';
export type { Gap, Reading } from './reader.js';
