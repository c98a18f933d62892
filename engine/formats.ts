import type { TaskFormat } from '../activities/format.js';
import { blank } from '../formats/blank/index.js';
import { harbor } from '../formats/harbor/index.js';
import { loopsbench } from '../formats/loopsbench/index.js';
import { native } from '../formats/native/index.js';
import { prd } from '../formats/prd/index.js';
import { slopCodeBench } from '../formats/slopcodebench/index.js';
import { planFormat } from '../procedures/implement/index.js';

/** A folder is read by the first format that recognises it. */
export const FORMATS: readonly TaskFormat[] = [native, harbor, loopsbench, prd, slopCodeBench, planFormat, blank];
