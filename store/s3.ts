import { open, rm } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';
import { paginateListObjectsV2, S3, type S3ServiceException } from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import type { Storage } from './storage.js';

const NOT_FOUND = 404;
/** S3's answer while a rival's conditional write is still under way. */
const CONFLICT = 409;
const ALREADY_THERE = 412;
const CONFLICT_WAITS_MS = [50, 200, 1000, 5000];
const SILENCE_MS = 60_000;

/** Storage under one prefix of a bucket. The client is set up by AWS's usual variables. */
export class S3Storage implements Storage {
  private readonly client = newClient();

  /** The prefix is empty, or ends with a slash. */
  constructor(
    private readonly bucket: string,
    private readonly prefix: string,
  ) {}

  /** Fails unless the server answers, accepts the credentials and has the bucket. */
  async check(): Promise<void> {
    await this.client.listObjectsV2({ Bucket: this.bucket, Prefix: this.prefix, MaxKeys: 1 });
  }

  async has(key: string): Promise<boolean> {
    return (await unless(NOT_FOUND, this.client.headObject(this.object(key)))) !== null;
  }

  async read(key: string): Promise<Buffer> {
    return buffer(await this.stream(key));
  }

  async readIfThere(key: string): Promise<Buffer | null> {
    const found = await unless(NOT_FOUND, this.client.getObject(this.object(key)));
    return found && buffer(found.Body as Readable);
  }

  async list(prefix: string): Promise<string[]> {
    const keys: string[] = [];
    const pages = paginateListObjectsV2({ client: this.client }, { Bucket: this.bucket, Prefix: this.prefix + prefix });
    for await (const { Contents = [] } of pages)
      keys.push(...Contents.map(({ Key }) => Key!.slice(this.prefix.length)));
    // A console makes a folder as an empty object whose name ends with a slash.
    return keys.filter((key) => key !== '' && !key.endsWith('/')).sort();
  }

  async write(key: string, bytes: Buffer | string): Promise<void> {
    await this.put(key, bytes);
  }

  async create(key: string, bytes: Buffer | string): Promise<boolean> {
    const attempt = async (): Promise<boolean> =>
      (await unless(ALREADY_THERE, this.put(key, bytes, { IfNoneMatch: '*' }))) !== null;
    for (const wait of CONFLICT_WAITS_MS) {
      const created = await unless(CONFLICT, attempt());
      if (created !== null) return created;
      await setTimeout(wait);
    }
    return attempt();
  }

  async upload(key: string, file: string | Buffer): Promise<void> {
    const handle = await open(file);
    // Read through a descriptor, the file has no size for the client to count on: a log may grow meanwhile.
    const Body = handle.createReadStream();
    try {
      await new Upload({ client: this.client, params: { ...this.object(key), Body } }).done();
    } finally {
      Body.destroy();
    }
  }

  async download(key: string, file: string | Buffer): Promise<void> {
    const handle = await open(file, 'wx');
    try {
      await pipeline(await this.stream(key), handle.createWriteStream());
    } catch (error) {
      await handle.close();
      await rm(file, { force: true });
      throw error;
    }
  }

  private put(key: string, bytes: Buffer | string, condition?: { IfNoneMatch: string }): Promise<object> {
    // The client takes an empty string for a stream, and prints a warning.
    const Body = typeof bytes === 'string' ? Buffer.from(bytes) : bytes;
    return this.client.putObject({ ...this.object(key), Body, ...condition });
  }

  private async stream(key: string): Promise<Readable> {
    const found = await unless(NOT_FOUND, this.client.getObject(this.object(key)));
    if (!found) throw new Error(`s3://${this.bucket}/${this.prefix}${key} is missing`);
    return found.Body as Readable;
  }

  private object(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.bucket, Key: this.prefix + key };
  }
}

function newClient(): S3 {
  const { env } = process;
  // The client would warn on every start that its future versions need a newer Node.
  env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  return new S3({
    region: env.AWS_REGION || env.AWS_DEFAULT_REGION || 'us-east-1',
    followRegionRedirects: true,
    // Other servers than AWS's seldom have a host name for each bucket, or its newer checksums.
    forcePathStyle: Boolean(env.AWS_ENDPOINT_URL_S3 || env.AWS_ENDPOINT_URL),
    requestChecksumCalculation: 'WHEN_REQUIRED',
    requestHandler: { connectionTimeout: SILENCE_MS, socketTimeout: SILENCE_MS },
  });
}

/** Gives `null` if the server answers with this status. */
async function unless<Answer>(status: number, request: Promise<Answer>): Promise<Answer | null> {
  try {
    return await request;
  } catch (error) {
    if ((error as Partial<S3ServiceException>).$metadata?.httpStatusCode === status) return null;
    throw error;
  }
}
