import { expect, it } from 'vitest';
import { OPERATOR_ID } from '../domain/policy.js';
import { identityOf } from './identity.js';
import { groupsIn, type OidcSettings, oidcVariables, rolesOf } from '../config/oidc-settings.js';
import { standingOf } from './standing.js';

const ADA = { id: 'provider ada', name: 'Ada', isEmailVerified: true, roles: [] };
const ADDED = { id: 'id', identity: null, hasGroupRoles: false, isEmailReassigned: false };
const LINKED = { ...ADDED, identity: ADA.id };
const refusal = expect.any(String);

it.each([
  ['a stranger', {}, null, { refusal }],
  ['a stranger in a group', { roles: ['builder'] }, null, { roles: ['builder'] }],
  ['an added person', {}, ADDED, {}],
  ['an unverified address', { isEmailVerified: false, roles: ['admin'] }, ADDED, { refusal }],
  ["the address of another account's person", {}, { ...ADDED, identity: 'provider eve' }, { refusal }],
  ['an address that an admin has changed', {}, { ...ADDED, isEmailReassigned: true }, { refusal }],
  ['a known account with any address', { isEmailVerified: false }, { ...LINKED, isEmailReassigned: true }, {}],
  ['a change of groups', { roles: ['approver'] }, LINKED, { roles: ['approver'] }],
  ['somebody who has left their groups', {}, { ...LINKED, hasGroupRoles: true }, { refusal, roles: ['member'] }],
  ['the operator', { roles: ['member'] }, { ...LINKED, id: OPERATOR_ID }, {}],
])('decides on %s', (_, identity, user, standing) => {
  expect(standingOf({ ...ADA, ...identity }, user)).toEqual(standing);
});

it.each([
  [{}, { email: 'eve@x.example', isEmailVerified: true }],
  [{ email: 'eve@x.example' }, { email: 'eve@x.example', isEmailVerified: true }],
  [{ email: 'ada@x.example' }, { email: 'ada@x.example', isEmailVerified: false }],
  [{ email: '\u212Aim@x.example', email_verified: true }, { email: undefined }],
])('takes an address as verified only if that very one is, with %j from UserInfo', (userInfo, expected) => {
  const settings = { groupsClaim: 'groups', rules: [] } as unknown as OidcSettings;
  const token = { email: 'eve@x.example', email_verified: true };
  expect(identityOf('id', token, userInfo, settings)).toMatchObject(expected);
});

it('maps groups to roles', () => {
  const rules = [
    { role: 'admin', group: 'cn=Ops,dc=x' },
    { role: 'member', group: '*' },
  ] as const;
  expect(rolesOf(['cn=Ops,dc=x'], [...rules])).toEqual(['member', 'admin']);
  expect(rolesOf(['cn=Ops'], [...rules])).toEqual(['member']);
  expect(groupsIn({ realm: { roles: ['a'] } }, 'realm.roles')).toEqual(['a']);
  expect(groupsIn({ 'https://x.example/groups': 'a' }, 'https://x.example/groups')).toEqual(['a']);
  expect(groupsIn({}, 'realm.roles')).toBeUndefined();
});

it('refuses an unknown role, and an issuer without TLS', () => {
  expect(oidcVariables.TOOLDROP_OIDC_ROLES.safeParse('admin = cn=Ops,dc=x; member=*;').success).toBe(true);
  expect(oidcVariables.TOOLDROP_OIDC_ROLES.safeParse('boss=Ops').success).toBe(false);
  expect(oidcVariables.TOOLDROP_OIDC_ISSUER.safeParse('http://id.example').success).toBe(false);
});
