import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { S3 } from '@aws-sdk/client-s3';
import { execa } from 'execa';
import getPort from 'get-port';
import { afterAll, afterEach, vi } from 'vitest';
import { shellWord } from '../agents/shell.js';
import { cacheFolder } from '../sandbox/cache.js';
import { needs } from './needs.js';

const WEED = process.env.PAWL_TEST_WEED || join(cacheFolder(), 'seaweedfs/bin/weed');
const HOST = '127.0.0.1';
const BUCKET = 'pawl';
const KEYS = { accessKey: 'dummy-key', secretKey: 'dummy-secret' };
const PARTS = ['master', 'volume', 'filer', 's3'];
const START_TRIES = 600;

/** With these, a client never looks for a developer's own credentials. */
const CLIENT_ENV = {
  AWS_REGION: 'us-east-1',
  AWS_ACCESS_KEY_ID: KEYS.accessKey,
  AWS_SECRET_ACCESS_KEY: KEYS.secretKey,
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_CONFIG_FILE: devNull,
  AWS_SHARED_CREDENTIALS_FILE: devNull,
  AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
};

interface S3Server {
  endpoint: string;
  stop(): Promise<void>;
}

/**
 * Gives the tests of one file a SeaweedFS, started when the first of them asks. Each gets a location of its own, and
 * this process's environment leads to the server until that test ends.
 */
export function useS3(): (context) => Promise<string> {
  let server: Promise<S3Server> | undefined;
  afterEach(() => void vi.unstubAllEnvs());
  afterAll(async () => (await server)?.stop());
  return async (context) => {
    needs(context, 'SeaweedFS (run .ci/install-seaweedfs)', `test -x ${shellWord(WEED)}`);
    for (const name of Object.keys(process.env)) if (name.startsWith('AWS_')) vi.stubEnv(name, undefined);
    for (const [name, value] of Object.entries(CLIENT_ENV)) vi.stubEnv(name, value);
    vi.stubEnv('AWS_ENDPOINT_URL', (await (server ??= startS3())).endpoint);
    return `s3://${BUCKET}/${randomUUID()}`;
  };
}

async function startS3(): Promise<S3Server> {
  const folder = mkdtempSync(join(tmpdir(), 'pawl-s3-'));
  const identities = [{ name: 'pawl', credentials: [KEYS], actions: ['Admin', 'Read', 'List', 'Write'] }];
  writeFileSync(join(folder, 's3.json'), JSON.stringify({ identities }));
  const flags: Record<string, string | number | boolean> = {
    dir: folder,
    ip: HOST,
    'ip.bind': HOST,
    'master.telemetry': false,
    'master.peers': 'none',
    'master.volumeSizeLimitMB': 256,
    'volume.max': 32,
    'volume.minFreeSpace': '100MiB',
    'filer.localSocket': join(folder, 'filer.sock'),
    s3: true,
    's3.config': join(folder, 's3.json'),
    's3.localSocket': join(folder, 's3.sock'),
    's3.port.iceberg': 0,
  };
  for (const part of PARTS) {
    for (const port of ['port', 'port.grpc']) flags[`${part}.${port}`] = await getPort({ host: HOST });
  }
  const args = Object.entries(flags).map(([name, value]) => `-${name}=${value}`);
  const weed = execa(WEED, ['server', ...args], { cwd: folder, reject: false, killSignal: 'SIGKILL' });
  const stop = async (): Promise<void> => {
    weed.kill();
    await weed;
    // It has no flag for where these go.
    const sockets = PARTS.map((part) => `/tmp/seaweedfs-${part}-grpc-${flags[`${part}.port.grpc`]}.sock`);
    for (const path of [folder, ...sockets]) rmSync(path, { recursive: true, force: true });
  };
  const endpoint = `http://${HOST}:${flags['s3.port']}`;
  try {
    await makeBucket(endpoint, () => weed.exitCode === null);
  } catch (cause) {
    await stop();
    throw new Error(`SeaweedFS did not start:\n${(await weed).stderr}`, { cause });
  }
  return { endpoint, stop };
}

/** Tries until the server has stored a first object, which is some seconds after it opens its port. */
async function makeBucket(endpoint: string, isAlive: () => boolean): Promise<void> {
  const credentials = { accessKeyId: KEYS.accessKey, secretAccessKey: KEYS.secretKey };
  const client = new S3({ endpoint, credentials, region: 'us-east-1', forcePathStyle: true, maxAttempts: 1 });
  for (let tries = 1; ; tries++) {
    try {
      await client.headBucket({ Bucket: BUCKET }).catch(() => client.createBucket({ Bucket: BUCKET }));
      await client.putObject({ Bucket: BUCKET, Key: 'ready', Body: 'ready' });
      return client.destroy();
    } catch (error) {
      if (tries === START_TRIES || !isAlive()) throw error;
      await setTimeout(100);
    }
  }
}
