import type { IncomingMessage } from 'node:http';
import { promisify } from 'node:util';
import { brotliDecompress, unzip } from 'node:zlib';
import type { ZSTDDecoder } from 'zstddec';
import { isObject, parse, type Json } from './json.js';
import { Rejection } from './rejection.js';

/** Before and after decompression. Twice what Anthropic accepts. */
export const MAX_REQUEST_BYTES = 64 * 2 ** 20;

let zstd: Promise<ZSTDDecoder> | undefined;

export async function readJson(request: IncomingMessage): Promise<Json> {
  const bytes = await decompress(await readBytes(request), request.headers['content-encoding']);
  const body = parse(new TextDecoder().decode(bytes));
  if (!isObject(body)) throw new Rejection(400, 'the request body must be a JSON object.');
  return body;
}

async function readBytes(request: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  // Reads to the end even so: a client that is cut off while it sends never sees why.
  for await (const chunk of request as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size <= MAX_REQUEST_BYTES) chunks.push(chunk);
  }
  if (size > MAX_REQUEST_BYTES) throw tooLarge();
  return Buffer.concat(chunks);
}

async function decompress(bytes: Buffer, encoding = 'identity'): Promise<Uint8Array> {
  const limit = { maxOutputLength: MAX_REQUEST_BYTES };
  try {
    switch (encoding.toLowerCase()) {
      case 'identity':
        return bytes;
      case 'gzip':
      case 'deflate':
        return await promisify(unzip)(bytes, limit);
      case 'br':
        return await promisify(brotliDecompress)(bytes, limit);
      case 'zstd':
        return (await (zstd ??= loadZstd())).decode(bytes, MAX_REQUEST_BYTES);
    }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') throw tooLarge();
    throw new Rejection(400, `the request body is not valid ${encoding}.`);
  }
  throw new Rejection(415, `the content encoding ${encoding} is not supported.`);
}

/** Node 20 has no zstd of its own. */
async function loadZstd(): Promise<ZSTDDecoder> {
  const decoder = new (await import('zstddec')).ZSTDDecoder();
  await decoder.init();
  return decoder;
}

function tooLarge(): Rejection {
  return new Rejection(413, `the request body is over ${MAX_REQUEST_BYTES / 2 ** 20} MiB.`);
}
