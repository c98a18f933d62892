import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { FolderStorage, type Storage } from './storage.js';

const URL_SCHEME = /^[a-z][a-z0-9+.-]*:\/\/|^s3:/i;
const S3_LOCATION = /^s3:\/\/([\w.-]+)((?:\/[^/]+)*)\/*$/;

const CHECK_CREDENTIALS = 'Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE.';
const S3_ADVICE: Record<string, string> = {
  NoSuchBucket: 'Create the bucket first.',
  CredentialsProviderError: CHECK_CREDENTIALS,
  InvalidAccessKeyId: CHECK_CREDENTIALS,
  SignatureDoesNotMatch: CHECK_CREDENTIALS,
  AccessDenied: `Pawl must list, read and write there. ${CHECK_CREDENTIALS}`,
};

/** A location that means the same from any working folder. */
export function absoluteLocation(location: string): string {
  return location === '' || URL_SCHEME.test(location) ? location : resolve(location);
}

/** Opens a folder, which need not exist yet, or `s3://bucket/prefix`. */
export async function openStorage(location: string): Promise<Storage> {
  const [, bucket, path = ''] = S3_LOCATION.exec(location) ?? [];
  if (bucket) return openS3(location, bucket, `${path}/`.slice(1));
  if (location === '' || URL_SCHEME.test(location) || statSync(location, { throwIfNoEntry: false })?.isFile())
    throw new Error(`${JSON.stringify(location)} cannot be a store. Name a shared folder, or s3://bucket/prefix.`);
  return new FolderStorage(resolve(location));
}

async function openS3(location: string, bucket: string, prefix: string): Promise<Storage> {
  // The client is slow to load, and most runs never need it.
  const { S3Storage } = await import('./s3.js');
  const storage = new S3Storage(bucket, prefix);
  try {
    await storage.check();
    return storage;
  } catch (cause) {
    const { name, message, code } = cause as NodeJS.ErrnoException;
    const advice = S3_ADVICE[name] ?? 'Check AWS_ENDPOINT_URL and AWS_REGION.';
    throw new Error(`${location}: ${(message || code || name).replace(/\.$/, '')}. ${advice}`, { cause });
  }
}
