import { object, parse, string } from '../../sandbox/gateway/json.js';

const MAX_DETAIL = 500;
const OVERFLOW = /context[ _](size|length|window)|prompt is too long|exceeds the maximum number of tokens/i;

export type UnusableReason = 'empty' | 'malformed' | 'repeated';

/** The model answered, but never with what was asked for. */
export class UnusableReply extends Error {
  override readonly name = 'UnusableReply';

  constructor(
    readonly reason: UnusableReason,
    readonly lastReply: string,
    problem: string,
  ) {
    super(`the model ${reason === 'repeated' ? 'repeated an unusable reply' : 'gave no usable reply'}. ${problem}`);
  }
}

/** A call got no answer. The gateway has already waited out whatever waiting can mend. */
export class ModelCallFailed extends Error {
  override readonly name = 'ModelCallFailed';
  /** The HTTP status, if the call was refused. */
  readonly status: number | null;
  /** The conversation is too long for the model, so a shorter one may work. */
  readonly contextOverflow: boolean;

  /** `error` is not kept as the cause, since the SDK's errors hold the whole request. */
  constructor(model: string, error: unknown) {
    const { statusCode = 0, responseBody = '', message = '' } = error as SdkError;
    const status = statusCode >= 400 ? statusCode : null;
    // Where a server's errors have a shape of their own, the SDK's message is only the status line.
    const said = (status && (string(object(object(parse(responseBody)).error).message) || responseBody)) || message;
    const overflow = status !== null && OVERFLOW.test(responseBody);
    const summary = overflow ? `the prompt does not fit the context of ${model}` : `the call to ${model} failed`;
    super(`${summary}${status ? ` (${status})` : ''}: ${said.slice(0, MAX_DETAIL)}`);
    this.status = status;
    this.contextOverflow = overflow;
  }
}

interface SdkError {
  statusCode?: number;
  responseBody?: string;
  message?: string;
}
