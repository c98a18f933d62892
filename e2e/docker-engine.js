import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';

// The engine has a network namespace of its own and no default bridge, so it changes nothing on the machine.
const START = `
  [ -e pid ] && exit
  echo '{}' > daemon.json
  setsid unshare --net --mount sh -c 'busybox ip link set lo up; exec dockerd "$@"' sh \\
    --config-file "$PWD/daemon.json" -H "$DOCKER_HOST" --data-root "$PWD/data" --exec-root "$PWD/exec" \\
    --pidfile "$PWD/pid" --bridge=none --iptables=false --ip6tables=false --ip-forward=false --ip-masq=false \\
    < /dev/null > log 2>&1 &
  for try in $(seq 300); do docker version > /dev/null 2>&1 && exit; sleep 0.1; done
  cat log >&2; exit 1`;
const STOP = `
  [ -e pid ] && kill "$(cat pid)" && for try in $(seq 600); do [ -e pid ] || break; sleep 0.1; done
  rm -rf "$PWD"`;

export const CAN_START_ENGINE = '[ "$(id -u)" = 0 ] && command -v dockerd && unshare --net --mount true';

/** Not below TMPDIR, which may be too long for the engine's sockets. */
export const engineFolder = () => mkdtempSync('/tmp/pawl-engine-');
export const addressOf = (folder) => `unix://${folder}/docker.sock`;

/** Does nothing if the engine runs already. */
export function startEngine(folder) {
  const env = { ...process.env, DOCKER_HOST: addressOf(folder) };
  execFileSync('flock', ['--close', 'lock', 'sh', '-c', START], { cwd: folder, env });
}

export function stopEngine(folder) {
  execFileSync('sh', ['-c', STOP], { cwd: folder });
}

/** vitest's global setup. It only names the private engine: the first test that needs it starts it. */
export default function setup() {
  if (process.env.DOCKER_HOST || spawnSync('sh', ['-c', CAN_START_ENGINE]).status !== 0) return;
  const folder = engineFolder();
  Object.assign(process.env, { PAWL_TEST_ENGINE: folder, DOCKER_HOST: addressOf(folder) });
  return () => stopEngine(folder);
}
