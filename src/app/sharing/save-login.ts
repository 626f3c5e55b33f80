import { NO_KEY, saveKey } from "../settings/settings";
import { type Login, ownLogin } from "./logins";
import { SERVER } from "./storage-key";
import { updateSync } from "./sync";

export function saveOwnLogin(login: Login | undefined, remembered = false): Promise<void> {
  const before = ownLogin();
  if (before && before.address !== login?.address) saveKey(before.address, NO_KEY);
  if (login) {
    const { secret, ...rest } = login;
    saveKey(login.address, { value: secret, remembered });
    localStorage.setItem(SERVER, JSON.stringify(rest));
  } else localStorage.removeItem(SERVER);
  return updateSync();
}

export function saveLinkLogin(login: Login | undefined): Promise<void> {
  if (login) sessionStorage.setItem(SERVER, JSON.stringify(login));
  else sessionStorage.removeItem(SERVER);
  return updateSync();
}
