import { checkName, fullName, splitName } from '../domain/names.js';
import { ServiceError } from '../errors.js';

/** A droplet or tool need not exist yet: a person or app may be held to one that it is to build. */
export function checkReach(
  { droplets, tools, logins }: { droplets?: string[] | null; tools?: string[] | null; logins?: string[] },
  isKnownLogin: (id: string) => boolean,
): void {
  for (const droplet of droplets ?? []) checkName({ droplet, name: 'any' });
  for (const tool of tools ?? []) {
    if (fullName(splitName(tool)) !== tool) {
      throw new ServiceError('invalid_input', 'tools must hold full names, such as droplet_shop_list_orders.');
    }
    checkName(splitName(tool));
  }
  const unknown = logins?.find((id) => !isKnownLogin(id));
  if (unknown !== undefined) {
    throw new ServiceError('invalid_input', `There is no login with the id "${unknown.slice(0, 100)}".`);
  }
}
