import { describe, expect, it } from 'vitest';
import {
  type App,
  type Caller,
  callerIdOf,
  DEFAULT_RULES,
  demandAnswer,
  type DropletRules,
  type Grant,
  GRANTS,
  loginOfCall,
  may,
  mayNameLogin,
  mayOversee,
  maySee,
  mayUseDroplet,
  mayUseTool,
  mayUseWholeDroplet,
  objectionToDeciding,
  OPERATOR_ID,
  type Permission,
  permissionToCall,
  type Person,
  type Role,
  ROLES,
} from './policy.js';

const SITE = 'https://shop.example';
const DESTROY = permissionToCall({ isDestructive: true });
const ORDERS = { name: 'droplet_shop_orders', isDestructive: false, login: 'house', definition: { site: SITE } };
const AS_CALLER: DropletRules = { ...DEFAULT_RULES, actsAs: 'caller' };

/** Ann alone has a personal login. */
const person = (id: string, role: Role = 'member', more: Partial<Person> = {}): Person => ({
  kind: 'person',
  id,
  name: id,
  roles: [role],
  logins: [],
  ownLogins: id === 'ann' ? [{ id: 'anns', site: SITE }] : [],
  loginOwners: new Map([['anns', 'ann']]),
  ...more,
});
const appOf = (owner: Person, more: Partial<App> = {}): App => {
  return { kind: 'app', id: `app of ${owner.id}`, person: owner, grants: GRANTS, logins: [], ...more };
};
const [ann, bob, admin] = [person('ann'), person('bob'), person(OPERATOR_ID, 'admin')];

it.each<[readonly Grant[], Permission, boolean]>([
  [['droplets'], permissionToCall({ isDestructive: false }), true],
  [['droplets'], DESTROY, false],
  [['droplets', 'delete'], DESTROY, true],
  [['droplets'], 'build', false],
  [['build'], 'build', false],
  [['droplets', 'build'], 'build', true],
  ...ROLES.map((role): [readonly Grant[], Permission, boolean] => [GRANTS, role, false]),
])("an admin's app with %j asking for %s: %s", (grants, permission, isAllowed) => {
  expect(may(appOf(admin, { grants }), permission)).toBe(isAllowed);
  expect(may(admin, permission)).toBe(true);
});

it.each<[Role, Permission[]]>([
  ['member', []],
  ['builder', ['build', 'builder']],
  ['approver', ['approver']],
])('gives a %s and their app no more than the role', (role, beyondMember) => {
  const permitted = (caller: Caller) => [...GRANTS, ...ROLES].filter((each) => may(caller, each)).sort();
  const expected = ['droplets', 'delete', 'watch', 'member', ...beyondMember].sort();
  expect(permitted(person('bob', role))).toEqual(expected);
  expect(permitted(appOf(person('bob', role)))).toEqual(GRANTS.filter((each) => expected.includes(each)).sort());
});

it('leaves it to a person to say that a request which was held back may be sent', () => {
  expect(() => demandAnswer(appOf(admin), 'request', 'read')).toThrow(/Only the operator/);
  expect(() => demandAnswer(admin, 'request', 'read')).not.toThrow();
  expect(() => demandAnswer(appOf(admin), 'request', 'write')).not.toThrow();
  expect(() => demandAnswer(appOf(admin), 'field', 'read')).not.toThrow();
});

it('narrows an app by its own lists and by those of its person', () => {
  const names = ['droplet_shop_orders', 'droplet_shop_stock', 'droplet_wiki_pages'];
  const usable = (caller: Caller) => names.filter((name) => mayUseTool(caller, { name, isDestructive: false }));
  const held = person('bob', 'member', { droplets: ['shop'] });
  const app = appOf(held, { tools: names.slice(1) });
  expect([usable(bob), usable(held), usable(app)]).toEqual([names, names.slice(0, 2), ['droplet_shop_stock']]);
  expect([mayUseDroplet(app, 'shop'), mayUseDroplet(app, 'wiki')]).toEqual([true, false]);
  expect([mayUseWholeDroplet(held, 'shop'), mayUseWholeDroplet(app, 'shop')]).toEqual([true, false]);
});

describe('the login of a call', () => {
  it("is the caller's own where the droplet says so, and no other", () => {
    expect(loginOfCall(ann, ORDERS, DEFAULT_RULES)).toBeUndefined();
    for (const caller of [ann, appOf(ann)]) expect(loginOfCall(caller, ORDERS, AS_CALLER)).toBe('anns');
    for (const caller of [bob, admin]) {
      expect(() => loginOfCall(caller, ORDERS, AS_CALLER)).toThrow(/your own account/);
      expect(() => loginOfCall(caller, ORDERS, AS_CALLER, 'house')).toThrow(/given|only the caller's/);
    }
    const held = appOf(ann, { logins: ['house'], heldToLogins: [{ id: 'house', site: SITE }] });
    expect(() => loginOfCall(held, ORDERS, AS_CALLER)).toThrow(/held to its logins/);
  });

  it("is never somebody else's personal one, be it named, given or the tool's own", () => {
    const annsTool = { ...ORDERS, login: 'anns', privateTo: 'ann' };
    expect(loginOfCall(ann, annsTool, DEFAULT_RULES)).toBeUndefined();
    for (const caller of [bob, admin, appOf(admin, { logins: ['anns'] })]) {
      for (const tool of [ORDERS, annsTool]) {
        expect(() => loginOfCall(caller, tool, DEFAULT_RULES, 'anns')).toThrow(/not been given/);
      }
      expect(() => loginOfCall(caller, annsTool, DEFAULT_RULES)).toThrow(/your own account/);
    }
  });

  it('is a shared one only for whoever was given it, or builds without bounds', () => {
    const given = person('bob', 'member', { logins: ['second'] });
    const [builder, held] = [person('bob', 'builder'), person('bob', 'builder', { droplets: ['shop'] })];
    const callers = [
      given,
      builder,
      appOf(given, { logins: ['second'] }),
      bob,
      held,
      appOf(bob, { logins: ['second'] }),
    ];
    expect(callers.map((caller) => mayNameLogin(caller, 'second'))).toEqual([true, true, true, false, false, false]);
  });
});

it('lets an admin know of a record that a personal login made, but not read it', () => {
  const record = { userId: 'ann', clientId: 'app of ann', isPrivate: true };
  const callers = [ann, appOf(ann), admin, bob, appOf(admin), appOf(ann, { id: 'her other app' })];
  expect(callers.map((caller) => maySee(caller, record))).toEqual([true, true, false, false, false, false]);
  expect(callers.map((caller) => mayOversee(caller, record))).toEqual([true, true, true, false, false, false]);
  expect(maySee(admin, { ...record, isPrivate: false })).toBe(true);
});

it("has a call decided by its person or an approver, and by the droplet's rule", () => {
  const call = { userId: 'ann', clientId: 'app of ann', tool: ORDERS.name };
  const elsewhere = person('bob', 'approver', { droplets: ['wiki'] });
  const callers = [person('ann', 'admin'), ann, person('bob', 'approver'), bob, elsewhere, appOf(ann)];
  const deciders = (approver: DropletRules['approver']) =>
    callers.map((caller) => !objectionToDeciding(caller, call, { ...DEFAULT_RULES, approver }));
  expect(deciders('caller')).toEqual([true, true, true, false, false, false]);
  expect(deciders('other')).toEqual([false, false, true, false, false, false]);
});

it("keeps idempotency keys apart by caller, and the operator's as they were stored", () => {
  const ids = [OPERATOR_ID, 'ann', 'bob'].map((userId) => callerIdOf({ userId, clientId: null }));
  expect([...ids, callerIdOf({ userId: 'ann', clientId: 'app' })]).toEqual([null, 'ann', 'bob', 'app']);
});
