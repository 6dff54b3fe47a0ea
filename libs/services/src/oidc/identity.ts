import type { Role } from '../domain/policy.js';
import { groupsIn, type OidcSettings, rolesOf } from '../config/oidc-settings.js';

type Claims = Record<string, unknown>;

/** Who the provider says that somebody is. */
export interface Identity {
  /** The issuer and the subject, which alone never change. */
  id: string;
  name: string;
  email?: string;
  isEmailVerified: boolean;
  /** What their groups give them. */
  roles: Role[];
}

export function identityOf(
  id: string,
  token: Claims,
  userInfo: Claims,
  { groupsClaim, rules }: OidcSettings,
): Identity {
  const claims = { ...token, ...userInfo };
  const line = (value: unknown, length: number): string | undefined =>
    (typeof value === 'string' && value.replace(/\p{C}/gu, '').trim().slice(0, length)) || undefined;
  // An address counts as verified only by the word of whichever gave it.
  const { email: given, email_verified: isVerified } =
    (userInfo.email ?? token.email) === token.email ? claims : userInfo;
  // In lower case the Kelvin sign is a "k", and so another person's address.
  const email = typeof given === 'string' && !/\p{C}/u.test(given) && given === given.normalize() ? given : undefined;
  return {
    id,
    name:
      line(claims.name, 200) ?? line(claims.preferred_username, 200) ?? line(email ?? claims.sub, 200) ?? 'Somebody',
    email,
    // Some providers send it as text.
    isEmailVerified: isVerified === true || isVerified === 'true',
    roles: rolesOf(groupsIn(claims, groupsClaim) ?? [], rules),
  };
}
