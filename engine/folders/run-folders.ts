import { RunFolders } from '../../traces/run-folders.js';
import { PROCEDURES } from '../procedures.js';
import { FORMATS } from '../formats.js';

/** Opens run folders so that the events of every procedure can be read. */
export const runFolders = new RunFolders(PROCEDURES, FORMATS);
