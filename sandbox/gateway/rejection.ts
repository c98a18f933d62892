import type { ServerResponse } from 'node:http';

/** The gateway's own answer to a request that it will not forward. */
export class Rejection extends Error {
  readonly headers = { 'content-type': 'application/json', 'x-should-retry': 'false' };

  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }

  /** One shape that the clients of all three providers can read. */
  get body(): string {
    const error = { type: 'gateway_error', code: this.status, message: `Pawl: ${this.message}` };
    return JSON.stringify({ type: 'error', error });
  }

  send(response: ServerResponse): void {
    if (response.headersSent) response.destroy();
    else response.writeHead(this.status, this.headers).end(this.body);
  }

  static from(error: unknown): Rejection {
    // The message of an unforeseen error could quote a credential.
    return error instanceof Rejection ? error : new Rejection(500, 'the gateway could not handle this request.');
  }
}
