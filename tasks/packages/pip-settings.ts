import { execa } from 'execa';

/** A later section of pip's settings overrides an earlier one. */
const SECTIONS = ['global', 'install', 'download'];

export interface PipSettings {
  indexes: string[];
  proxy: string | undefined;
  /** A file of certificates. */
  cert: string | undefined;
}

/** Where pip would look for a package. Without pip, its environment variables still count. */
export async function readPipSettings(): Promise<PipSettings> {
  // `python -m` imports from the working folder, which may be anybody's project.
  const { stdout = '' } = await execa('python3', ['-m', 'pip', 'config', 'list'], { reject: false, cwd: '/' });
  const listed = new Map([...stdout.matchAll(/^([\w.-]+)=['"](.*)['"]$/gm)].map(([, key, value]) => [key, value]));
  const setting = (key: string): string | undefined =>
    process.env[`PIP_${key.toUpperCase().replaceAll('-', '_')}`] ||
    SECTIONS.map((section) => listed.get(`${section}.${key}`)).findLast(Boolean);
  const extra = setting('extra-index-url')?.split(/\s+|\\n/) ?? [];
  const { REQUESTS_CA_BUNDLE, CURL_CA_BUNDLE, SSL_CERT_FILE } = process.env;
  return {
    indexes: [setting('index-url') ?? 'https://pypi.org/simple', ...extra.filter(Boolean)],
    proxy: setting('proxy'),
    cert: [setting('cert'), REQUESTS_CA_BUNDLE, CURL_CA_BUNDLE, SSL_CERT_FILE].find(Boolean),
  };
}
