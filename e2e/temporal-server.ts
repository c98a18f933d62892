import { ensureTemporal } from '../engine/temporal/install.js';
import { startServer } from '../engine/temporal/server.js';

/** vitest's global setup. Starting a server is a third of a short run's work, so most tests' runs share this one. */
export default async function setup() {
  const server = await ensureTemporal().then(startServer, () => null);
  if (!server) return;
  server.died.catch(() => undefined);
  process.env.PAWL_TEST_TEMPORAL = server.address;
  return () => server.stop();
}
