import { InputError } from '../../dags/input-error.js';

/** Far above what a library that can be carved needs. */
export const LIMITS = { archiveBytes: 200_000_000, unpackedBytes: 1_000_000_000, entries: 100_000 };

export function megabytes(bytes: number): string {
  return `${bytes / 1_000_000} MB`;
}

export function checkArchiveSize(bytes: number): void {
  if (bytes > LIMITS.archiveBytes)
    throw new InputError(`its archive is larger than ${megabytes(LIMITS.archiveBytes)}.`);
}
