import { OPERATOR_ID, type Role } from '../domain/policy.js';
import type { User } from '../access/user.repository.js';
import type { Identity } from './identity.js';

type Known = Pick<User, 'id' | 'identity' | 'hasGroupRoles' | 'isEmailReassigned'>;

export interface Standing {
  /** Why they may not come in. */
  refusal?: string;
  /** What their roles become, refused or not. */
  roles?: Role[];
}

const UNKNOWN = 'Your account has no access to this toolDrop. Ask an admin to add you, or for a group that has access.';

/** What somebody's sign-in comes to. `user` is the person with this identity, or else with this email address. */
export function standingOf(identity: Identity, user: Known | null): Standing {
  const roles = identity.roles.length > 0 ? identity.roles : undefined;
  if (!user) return roles ? { roles } : { refusal: UNKNOWN };
  if (user.identity !== identity.id) {
    if (!identity.isEmailVerified) return { refusal: 'Your provider has not verified your email address.' };
    // Otherwise an admin could give a person an address of their own, and so open that person's logins.
    if (user.identity !== null || user.isEmailReassigned) {
      return { refusal: 'Another person here has your email address. Ask an admin to change theirs.' };
    }
  }
  if (user.id === OPERATOR_ID) return {};
  return !roles && user.hasGroupRoles ? { refusal: UNKNOWN, roles: ['member'] } : { roles };
}
