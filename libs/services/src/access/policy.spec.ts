import { expect, it } from 'vitest';
import { type Grant, GRANTS, may, OPERATOR, type Permission, permissionToCall } from './policy.js';

const DESTROY = permissionToCall({ isDestructive: true });

it.each<[readonly Grant[], Permission, boolean]>([
  [['droplets'], permissionToCall({ isDestructive: false }), true],
  [['droplets'], DESTROY, false],
  [['droplets', 'delete'], DESTROY, true],
  [['droplets'], 'build', false],
  [['build'], 'build', false],
  [['droplets', 'build'], 'build', true],
  [GRANTS, 'operator', false],
])('an app with %j asking for %s: %s', (grants, permission, isAllowed) => {
  expect(may({ kind: 'app', logins: [], id: 'app', grants }, permission)).toBe(isAllowed);
  expect(may(OPERATOR, permission)).toBe(true);
});
