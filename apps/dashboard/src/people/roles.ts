import type { Role } from '#client';

/** What each role adds to a member's rights. */
export const FURTHER_ROLES: [role: Role, title: string, description: string][] = [
  ['builder', 'Builder', 'Builds tools, and corrects, rolls back and deletes anybody’s.'],
  ['approver', 'Approver', 'Decides anybody’s calls.'],
  ['admin', 'Admin', 'Does all that the operator does. Personal logins stay closed to them.'],
];

export function rolesInWords(roles: Role[]): string {
  return FURTHER_ROLES.flatMap(([role, title]) => (roles.includes(role) ? title : [])).join(', ') || 'Member';
}
