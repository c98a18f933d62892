import { readFile, realpath } from 'node:fs/promises';

const RESTRICTION = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns';

/** What to do about a `bwrap` that cannot start. Ubuntu 24.04 allows user namespaces only to programs with a profile. */
export async function namespaceAdvice(bwrap: string, restriction = RESTRICTION): Promise<string> {
  const setting = await readFile(restriction, 'utf8').catch(() => '0');
  if (setting.trim() !== '1') return 'allow unprivileged user namespaces';
  const profile = `abi <abi/4.0>, profile bwrap "${await realpath(bwrap)}" flags=(unconfined) { userns, }`;
  const install = `echo '${profile}' | sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap`;
  return `AppArmor blocks it (apparmor_restrict_unprivileged_userns=1). Give it a profile with \`${install}\``;
}
