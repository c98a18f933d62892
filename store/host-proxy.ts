const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** The proxy through which the host reaches a URL, if any, or a message that says what is wrong with it. */
export function hostProxy(target: URL, hostEnv: Readonly<NodeJS.ProcessEnv>): URL | null | string {
  const read = (name: string): string => hostEnv[name.toLowerCase()] || hostEnv[name] || '';
  const variable = target.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const value = read(variable);
  if (!value || LOOPBACK.test(target.hostname) || isExempt(target, read('NO_PROXY'))) return null;
  const address = value.includes('://') ? value : `http://${value}`;
  return /^https?:/i.test(address) && URL.canParse(address)
    ? new URL(address)
    : `${variable} is not an http or https URL.`;
}

function isExempt({ hostname, port, protocol }: URL, noProxy: string): boolean {
  const names = [`.${hostname}`, `.${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`];
  return noProxy
    .toLowerCase()
    .split(/[\s,]+/)
    .some((entry) => entry === '*' || (entry && names.some((name) => name.endsWith(entry.replace(/^\*?\.?/, '.')))));
}
