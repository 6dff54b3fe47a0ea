import type { Droplet, Rights, Role, User } from './types/index.js';

export function hasRole({ roles }: Pick<User, 'roles'>, role: Role): boolean {
  return role === 'member' || roles.includes(role) || roles.includes('admin');
}

/** The logins as which an app with these rights acts when it calls a droplet's tools and names none of its own. */
export function loginsOpenTo({ droplets, tools, logins, isHeldToLogins }: Rights, droplet: Droplet): string[] {
  if (droplets !== 'all' && !droplets.includes(droplet.id)) return [];
  if (tools !== 'all' && !droplet.tools.some((tool) => tools.includes(tool))) return [];
  return (droplet.logins ?? []).filter((login) => !isHeldToLogins || logins.includes(login));
}
