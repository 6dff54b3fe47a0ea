import { expect, it } from 'vitest';
import { mayChangeSomething } from './safety.js';

const isAvoided = (path: string, label = '', data: string[] = []) =>
  mayChangeSomething(new URL(path, 'https://shop.test'), label, data);

it.each([
  ['/logout.php', ''],
  ['/account/sign_out', ''],
  ['/#/logout', ''],
  ['/bye', 'Log out'],
  ['/lamps/deleteItem?id=7', ''],
  ['/lamps?del=7', ''],
  ['/lamps?action=publish&id=7', ''],
  ['/lamps/7/star', ''],
  ['/lamps/7?_wpnonce=abc', ''],
  ['/?add-to-cart=7', ''],
  ['/lamps.cgi?shelf=brass-and-copper-lamps;action=publish;id=7', ''],
  ['/lamps.cgi?shelf=brass-and-copper-lamps;a=delete', ''],
  ['/lamps.cgi?id=7;_wpnonce=abc', ''],
  ['/lamps;shelf=brass-and-copper-lamps;a=delete/7', ''],
])('avoids %s %j', (path, label) => expect(isAvoided(path, label)).toBe(true));

it.each([
  ['/issues?state=closed', 'Closed'],
  ['/orders?status=cancelled', 'Cancelled'],
  ['/help/how-to-delete-a-branch', 'How to delete a branch that is merged'],
  ['/lamps?pageToken=abc', 'Next'],
  ['/wiki?do=recent', 'Recent changes'],
  ['/models/7', 'Model 7'],
  ['/lamps.cgi?shelf=brass;a=list;pg=1', 'Next'],
])('follows %s %j', (path, label) => expect(isAvoided(path, label)).toBe(false));

it("takes the user's value for a name, unless it is a bare command", () => {
  expect(isAvoided('/parts/reset-button', 'reset-button', ['reset-button'])).toBe(false);
  expect(isAvoided('/parts/7/delete', 'delete', ['delete'])).toBe(true);
});
