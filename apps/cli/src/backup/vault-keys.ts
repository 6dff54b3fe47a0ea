import { createHmac } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { Failure, messageOf } from '../failure.js';
import type { Environment } from '../settings.js';

/** In base 64, the newest first. */
export type VaultKeys = string[];

/** Those that the settings name. A toolDrop that starts with these settings does not read the home's. */
export function keysInSettings({ TOOLDROP_VAULT_KEY: keys, TOOLDROP_VAULT_KEY_FILE: file }: Environment): VaultKeys {
  if (keys?.trim()) return split(keys);
  return file ? readKeys(file) : [];
}

export function keysIfThere(file: string): VaultKeys {
  return existsSync(file) ? readKeys(file) : [];
}

export function readKeys(file: string): VaultKeys {
  try {
    return split(readFileSync(file, 'utf8'));
  } catch (error) {
    throw new Failure(`The vault's key cannot be read: ${messageOf(error)}.`);
  }
}

/** Tells keys apart without giving anything of them away. It is the `keyId` of `GET /v1/vault`. */
export function idOfKey(key: string): string {
  return createHmac('sha256', Buffer.from(key, 'base64')).update('key id').digest('hex').slice(0, 16);
}

function split(text: string): VaultKeys {
  return text.split(/[\s,]+/).filter(Boolean);
}
