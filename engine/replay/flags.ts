import { InputError } from '../../dags/input-error.js';

const SET_BY_THE_RECORDING = {
  loop: '--loop',
  rounds: '--rounds',
  workers: '--workers',
  route: '--route',
  ratchet: '--ratchet',
  feedback: '--feedback',
  feedbackModel: '--feedback-model',
} as const;

/** A flag that would do nothing is refused, since its user would publish a result as if it had. */
export function refuseIdleFlags(given: Partial<Record<'replay' | keyof typeof SET_BY_THE_RECORDING, unknown>>): void {
  if (given.replay === undefined) return;
  for (const [key, flag] of Object.entries(SET_BY_THE_RECORDING)) {
    if (given[key as keyof typeof given] === undefined) continue;
    throw new InputError(
      `${flag}: with --replay, the rounds and the feedback are the recorded run's. Leave it out, of the config file too.`,
    );
  }
}
