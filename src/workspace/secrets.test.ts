import { expect, test } from "vitest";
import { isSecretPath } from "./secrets";

test("secrets are known by their names, wherever they are", () => {
  const secrets = `.env .ENV .env.local api/.env.production prod.env .envrc .dev.vars .npmrc .netrc
    id_rsa keys/id_ed25519_work .ssh/deploy certs/server.key key.pem store.p12 secrets.yaml
    .streamlit/secrets.toml .aws/credentials credentials.json client_secret_12.json
    serviceAccountKey.json prod.tfvars .kube/config`;
  expect(secrets.split(/\s+/).filter((path) => !isSecretPath(path))).toEqual([]);
});

test("their samples, and the code that reads them, are not", () => {
  const others = `.env.example .env.sample .env.local.template example.env env.ts src/env.d.ts
    environment.yml .env/lib/site.py id_rsa.pub .ssh/id_rsa.pub secrets.ts secret-santa.json
    credentials.md keyboard.js monkey config.json`;
  expect(others.split(/\s+/).filter(isSecretPath)).toEqual([]);
});
