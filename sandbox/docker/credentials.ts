import { execa } from 'execa';
import { cliConfig, type HostEnv } from './cli-config.js';

/** The name under which `docker login` files Docker Hub. */
const DOCKER_HUB = 'https://index.docker.io/v1/';

export interface Credentials {
  serveraddress: string;
  username?: string;
  password?: string;
  identitytoken?: string;
}

/** What `docker login` stored for this image's registry. Without any, a pull is anonymous. */
export async function credentialsFor(image: string, env: HostEnv): Promise<Credentials | undefined> {
  const serveraddress = registryOf(image);
  const { auths, credHelpers, credsStore } = cliConfig(env);
  const helper = credHelpers?.[serveraddress] ?? credsStore;
  if (helper) return askHelper(helper, serveraddress, env);
  const { auth, identitytoken } = auths?.[serveraddress] ?? auths?.[`https://${serveraddress}`] ?? {};
  if (!auth) return undefined;
  const [username, ...password] = Buffer.from(auth, 'base64').toString().split(':');
  return { serveraddress, username, password: password.join(':'), identitytoken };
}

function registryOf(image: string): string {
  const host = /^(localhost|[^/]*[.:][^/]*)\//.exec(image)?.[1];
  return !host || /^(index\.)?docker\.io$/.test(host) ? DOCKER_HUB : host;
}

async function askHelper(helper: string, serveraddress: string, env: HostEnv): Promise<Credentials | undefined> {
  try {
    const { stdout } = await execa(`docker-credential-${helper}`, ['get'], {
      input: serveraddress,
      env,
      timeout: 60_000,
    });
    const { Username: username, Secret: secret } = JSON.parse(stdout) as { Username: string; Secret: string };
    return { serveraddress, ...(username === '<token>' ? { identitytoken: secret } : { username, password: secret }) };
  } catch {
    return undefined; // A helper fails when it holds nothing for the registry.
  }
}
