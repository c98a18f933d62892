export const PROVIDERS = ['anthropic', 'openai', 'gemini'] as const;
export type Provider = (typeof PROVIDERS)[number];

export type HostEnv = Readonly<Record<string, string | undefined>>;

/** One answered call, as the provider reported it. */
export interface ModelCall {
  provider: Provider;
  model: string;
  /** The provider's id for its response, where it gives one. */
  id: string | null;
  /** All of the prompt: cache reads and writes are part of it. */
  inputTokens: number;
  /** Reasoning is part of it. */
  outputTokens: number;
  cachedTokens: number;
  cacheWriteTokens: number;
  /** In US dollars; `null` if the price or the usage is unknown. */
  cost: number | null;
  /** Whether the request says that it compacts the agent's context. */
  compaction: boolean;
  /** Present when several models worked on the call. The parts add up to the call. */
  parts?: Omit<ModelCall, 'provider' | 'id' | 'compaction' | 'parts'>[];
}

/** US dollars for a million tokens. */
export interface Price {
  input: number;
  output: number;
  cached?: number;
  cacheWrite?: number;
}

/** Longer than a model thinks in silence. */
export const DEFAULT_STALL_MS = 20 * 60_000;

export interface CallFailure {
  /** One line for the user. */
  message: string;
  /** The provider does not know the model, or the route. */
  notFound: boolean;
}

export interface GatewayOptions {
  /** Where the providers' usual variables are read: the real keys and upstream addresses. */
  hostEnv: HostEnv;
  /** By model name. They win over the maintained list. */
  prices: Readonly<Record<string, Price>>;
  /** `host`, `host:port` or `*.domain`. */
  allowHosts: readonly string[];
  /** Leaves provider-side web tools on. */
  openNetwork: boolean;
  /** Asked before each model call. If it says no, the call is never sent. */
  admit: () => boolean | Promise<boolean>;
  onCall: (call: ModelCall) => void;
  /** Told why when calls begin to be held for a rate limit or an outage, and `null` when none is held any more. */
  onHold: (reason: string | null) => void;
  /** The provider refuses the key, or has a limit that no wait lifts. The message says what to do. */
  onRefusal: (message: string) => void;
  /** How long a provider may say nothing on a call before that is an outage. `DEFAULT_STALL_MS` if absent. */
  stallMs?: number;
  /** How long an outage may last before `onOverdue` is told of it. Without it there is no limit. */
  maxWaitMs?: number;
  onOverdue?: (reason: string) => void;
  /** A call was sent, got more of its answer, or ended. `waiting`: some call still waits for its provider. */
  onProgress?: (waiting: boolean) => void;
  /** The time since the last progress was lost to a provider that stalled. */
  onStall?: () => void;
  /** Told how each call ended: with an answer (`null`), or without one. */
  onEnd?: (failure: CallFailure | null) => void;
  /** Finds the addresses of an allowed host. The system's resolver by default. */
  resolve?: (hostname: string) => Promise<string[]>;
}
