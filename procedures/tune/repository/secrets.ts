const SECRET_PATHS = [
  /(?:^|\/)(?:\.env[^/]*|[^/]*\.env|\.(?:npmrc|pypirc|netrc|pgpass|htpasswd|git-credentials)|kubeconfig)(?:\/|$)/i,
  /(?:^|\/)(?:\.(?:ssh|aws|gnupg|kube|docker)|\.?secrets?|\.?credentials?)\//i,
  /(?:^|[/._-])(?:secrets?|credentials?|passwords?|api[_-]?keys?|service[_-]?account)(?:[._-][^/]*)?$/i,
  /(?:^|\/)(?:id_(?:rsa|dsa|ecdsa|ed25519)[^/]*|local_settings\.py|wp-config\.php)$/i,
  /\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg|tfvars|tfstate)$/i,
];

const SECRET_TEXTS = [
  /-----BEGIN [A-Z ]*PRIVATE KEY/,
  /\b(?:A[KS]IA[0-9A-Z]{16}|AIza[\w-]{35}|gh[pousr]_\w{30}|github_pat_\w{30}|glpat-[\w-]{20}|npm_\w{36})/,
  /\b(?:sk-[\w-]{20}|[sr]k_live_\w{16}|xox[abprs]-[\w-]{10})/,
  /:\/\/[^\s:/@]{1,64}:[^\s:/@${}<]{6,128}@/,
  // A literal with a digit in it, since one without is mostly a name or a placeholder.
  /(?:secret|passw(?:or)?d|token|api_?key)\w{0,20}["']?\s{0,4}[:=]\s{0,4}["'](?=[^"'\s]{0,200}\d)[^"'\s]{8,200}["']/i,
];

export function isSecretPath(path: string): boolean {
  return SECRET_PATHS.some((pattern) => pattern.test(path));
}

export function holdsSecret(text: string): boolean {
  return SECRET_TEXTS.some((pattern) => pattern.test(text));
}
