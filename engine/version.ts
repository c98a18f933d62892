import { readFileSync } from 'node:fs';
import { inPackage } from './paths.js';

export const { version: VERSION, description: DESCRIPTION } = JSON.parse(
  readFileSync(inPackage('package.json'), 'utf8'),
) as { version: string; description: string };
