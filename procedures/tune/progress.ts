import type { TraceEvent } from '../../traces/events.js';
import { counted } from '../../traces/figures.js';
import type { VersionResult } from './result.js';

export const VERDICTS_IN_WORDS: Record<VersionResult['verdict'], string> = {
  static: 'static',
  kept: 'kept',
  worse: 'rolled back',
  unjudged: 'not judged, so left out',
};

export function progressOf(event: TraceEvent): string | null {
  const news = newsOf(event);
  return news && 'iteration' in event ? `iteration ${event.iteration}: ${news}` : null;
}

function newsOf(event: TraceEvent): string | null {
  switch (event.type) {
    case 'tune-probes':
      return event.fault?.message ?? `wrote ${counted(event.probes.length, 'probe')}`;
    case 'tune-attempt':
    case 'tune-diagnosis':
      return event.fault?.message ?? null;
    case 'tune-grade':
      return event.fault?.message ?? `graded probe ${event.probe + 1} under version ${event.version}`;
    case 'tune-verdict':
      return `version ${event.version} is ${VERDICTS_IN_WORDS[event.verdict]}`;
    case 'tune-revision': {
      const applied = event.edits.filter(({ outcome }) => outcome === 'applied');
      return event.guidance ? `made a version with ${counted(applied.length, 'edit')}` : 'no change';
    }
    default:
      return null;
  }
}
