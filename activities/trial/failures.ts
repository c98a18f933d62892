import { ApplicationFailure } from '@temporalio/common';
import type { Halt } from '../../dags/stop-rules.js';
import { explainUnknownPrice } from '../../sandbox/gateway/prices.js';

const TAIL_LINES = 12;
const TAIL_CHARACTERS = 2000;

/** A fault that another try would only repeat. The trial ends as an `error`, with the end of this output. */
export function permanentFailure(message: string, output = ''): ApplicationFailure {
  const tail = output.trimEnd().slice(-TAIL_CHARACTERS).split('\n').slice(-TAIL_LINES).join('\n');
  return ApplicationFailure.nonRetryable(tail ? `${message}\n${tail}` : message);
}

export function unknownPrice(...models: string[]): ApplicationFailure {
  return permanentFailure(explainUnknownPrice(...models));
}

/** A fault that is the whole run's, so that no further trial should start. */
export function haltingFailure(halt: Halt, message: string): ApplicationFailure {
  return ApplicationFailure.nonRetryable(message, halt);
}

export function waitedTooLong(reason: string): ApplicationFailure {
  return haltingFailure('max-wait', `the provider was not back within --max-wait: ${reason}`);
}

export function named<Part extends { name: string }>(parts: readonly Part[], name: string, kind: string): Part {
  const part = parts.find((part) => part.name === name);
  if (!part) throw permanentFailure(`this worker has no ${kind} named ${name}`);
  return part;
}
