// Files that hold passwords and keys, as far as their names say.

const NAMES = [
  /^\.env(rc|[.-].*)?$/,
  /\.env$/,
  /^\.dev\.vars(\..*)?$/,
  /^\.(npmrc|pypirc|netrc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg|vault-token)$/,
  /^_netrc$/,
  /^id_(rsa|dsa|ecdsa|ed25519)(?!.*\.pub$)/,
  /\.(pem|key|ppk|p8|p12|pfx|jks|keystore|kdbx|tfvars|tfstate)$/,
  /^(\.secrets|credentials)$/,
  /^\.?(secrets?|credentials)\.(json|ya?ml|toml|ini)$/,
  /^(client_secret|service[-_]?account).*\.json$/,
];

const PATHS = /(^|\/)(\.ssh\/(?!.*\.pub$).*|\.docker\/config\.json|\.kube\/config)$/;

/** These show which settings there are, and are meant to be shared. */
const SAMPLE = /(^|[._-])(example|sample|template|dist|defaults)([._-]|$)/;

export function isSecretPath(path: string): boolean {
  const lower = path.toLowerCase();
  const name = lower.slice(lower.lastIndexOf("/") + 1);
  const isSample = name.includes("env") && SAMPLE.test(name);
  return PATHS.test(lower) || (!isSample && NAMES.some((pattern) => pattern.test(name)));
}
