import { expect, test } from 'vitest';
import type { Moment } from '../../capture/types.js';
import type { Task } from '../../spec/task.js';
import { neighbourInMenu, offerOfMenu } from './menus.js';

const SITE = 'https://nursery.test';
const task = { inputs: { bed: 'Shade' } } as unknown as Task;
const at = (path: string, entries: Record<string, string>): Moment => {
  const items = Object.entries(entries).map(([text, href]) => (href ? `<a href="${href}">${text}</a>` : text));
  const html = `<ul class="menu">${items.map((item) => `<li>${item}</li>`).join('')}</ul>`;
  return { action: { op: 'goto', url: SITE + path }, url: SITE + path, html, exchanges: [], charset: 'utf-8' };
};
const choicesAt = (start: Moment, ...elsewhere: Moment[]) => offerOfMenu('bed', task, [start], elsewhere)?.values;

test.each([
  ['a slug with an id', (key: string) => `/beds/${key}/`, ['shade_2', 'pond_7', 'érable_9']],
  ['an id and a slug', (key: string) => `/beds/${key}/plants`, ['2/shade', '7/pond', '9/alpine']],
  ['paths of several depths', (key: string) => `/beds/${key}`, ['shade_2', 'wet/pond_7', 'alpine_9']],
  ['a parameter', (key: string) => `/list?v=all&b=${key}`, ['x8', 'k2', 'q5']],
])('a menu that knows its entries by %s gives the choices', (_, href, [own, pond, alpine]) => {
  const beds = { Home: '/', Shade: href(own!), Pond: href(pond!), Alpine: href(alpine!) };
  const menu = { ...beds, Offers: '/offers/' };
  for (const entries of [beds, { ...menu, Again: href(pond!) }])
    expect(choicesAt(at(href(own!), entries))).toMatchObject({ Shade: own, Pond: pond, Alpine: alpine });
  expect(choicesAt(at(href(own!), { ...menu, Again: href(pond!) }))).not.toHaveProperty('Offers');
});

test.each([
  ['a trail', '/beds/dry/b2', { Beds: '/beds', Dry: '/beds/dry', Shade: '/beds/dry/b2' }],
  ['a link to another page', '/beds/b1', { Shade: '/beds/b2', Pond: '/beds/b7' }],
  ['addresses that spell their names', '/beds/shade', { Shade: '/beds/shade', Pond: '/beds/pond' }],
])('%s is no such menu', (_, path, entries) => {
  expect(choicesAt(at(path, entries))).toBeUndefined();
});

test("an entry without a link counts only once its neighbour's page links to it", () => {
  const menu = { Shade: '/beds/b2', Pond: '/beds/b7', Alpine: '/beds/b9' };
  const start = at(menu.Shade, { ...menu, Shade: '' });
  expect(choicesAt(start)).toBeUndefined();
  expect(neighbourInMenu('bed', task, [start])).toBe(SITE + menu.Pond);
  expect(choicesAt(start, at(menu.Pond, { ...menu, Pond: '' }))).toEqual({ Shade: 'b2', Pond: 'b7', Alpine: 'b9' });
});

test.each([
  ['an id beside the name gives the choices', ['2/shade', '7/pond'], { Shade: '2/shade', Pond: '7/pond' }],
  ['the name alone needs none', ['shade', 'pond'], undefined],
])('a link that was opened without a click, with %s', (_, [shade, pond], choices) => {
  const menu = { Shade: `/beds/${shade}/`, Pond: `/beds/${pond}/` };
  expect(offerOfMenu('bed', task, [at('/', menu), at(menu.Shade, {})], [])?.values).toEqual(choices);
});
