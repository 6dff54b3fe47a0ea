import { hashKey, isSameHash } from './keys.js';
import type { Config } from '../config/config.js';

export const METRICS_KEY_NEEDED = `Send TOOLDROP_METRICS_KEY or the operator's key as "Authorization: Bearer KEY".`;

/** Asks nothing of Postgres, since the metrics matter most while it is away. */
export function opensMetrics({ operation, operatorKey }: Config, authorization = ''): boolean {
  const given = hashKey(/^Bearer +(\S+)$/i.exec(authorization)?.[1] ?? '');
  return [operation.metricsKey, operatorKey].some((key) => key !== undefined && isSameHash(given, hashKey(key)));
}
