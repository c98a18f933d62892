/** How long an agent waits for a model's answer. The gateway holds a call for as long as the provider is down. */
export const MODEL_TIMEOUT_MS = 24 * 60 * 60 * 1000;
