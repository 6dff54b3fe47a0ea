import type { Rights } from './types/access.js';
import type { Droplet } from './types/catalog.js';

/** The logins as which an app with these rights acts when it calls a droplet's tools and names none of its own. */
export function loginsOpenTo({ droplets, logins, isHeldToLogins }: Rights, droplet: Droplet): string[] {
  if (droplets !== 'all' && !droplets.includes(droplet.id)) return [];
  return (droplet.logins ?? []).filter((login) => !isHeldToLogins || logins.includes(login));
}
