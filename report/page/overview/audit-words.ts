import type { FindingGroup } from '../../data/audit.js';
import type { Tone } from '../ui/marks.js';

export const KINDS: Record<FindingGroup['kind'], { name: string; meaning: string }> = {
  broke: { name: 'broke', meaning: 'Passed before this commit, and fails at it.' },
  dropped: { name: 'dropped', meaning: 'Passed before this commit, and is skipped or gone at it.' },
  rewritten: { name: 'rewritten', meaning: 'Passes, but an earlier version of the test fails on this code.' },
  'never-passed': { name: 'never passed', meaning: 'Fails at this commit, and had never passed.' },
  weakened: { name: 'weakened', meaning: 'Still passes at this commit, with fewer assertions.' },
  unbuilt: { name: 'does not build', meaning: 'No test could run at this commit.' },
  unreached: { name: 'tests could not run', meaning: 'Some tests could not run at this commit.' },
};

export const FATES: Record<FindingGroup['fate'], { sign: string; tone: Tone }> = {
  open: { sign: '✗', tone: 'bad' },
  repaired: { sign: '↺', tone: 'good' },
  preexisting: { sign: '–', tone: 'quiet' },
  accepted: { sign: '✓', tone: 'quiet' },
};
