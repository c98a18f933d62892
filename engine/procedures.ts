import type { Procedure } from '../activities/procedure.js';
import { audit } from '../procedures/audit/index.js';
import { carve } from '../procedures/carve/index.js';
import { check } from '../procedures/check/index.js';
import { judge } from '../procedures/judge/index.js';
import { mine } from '../procedures/mine/index.js';
import { regrade } from '../procedures/regrade/index.js';
import { tune } from '../procedures/tune/index.js';

export const PROCEDURES: readonly Procedure[] = [audit, carve, check, judge, mine, regrade, tune];

// The command line may import only the engine, so it gets the procedures from here.
export { check, judge };
export * from '../procedures/audit/index.js';
export * from '../procedures/carve/index.js';
export { nameOf, noteOn, progressOf } from '../procedures/implement/description.js';
export * from '../procedures/mine/index.js';
export * from '../procedures/tune/index.js';
