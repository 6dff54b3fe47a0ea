import { describe, expect, it } from 'vitest';
import type { ToolDefinition } from '#recipes';
import type { Login, OpenedLogin } from '../domain/login.js';
import { parseFolder } from './files.js';
import { Places } from './places.js';
import { objectionToChoices, objectionToExport, portableOf } from './portable.js';
import { standingOf } from './standing.js';

const SITE = 'https://test.example';
const TOOL = {
  site: SITE,
  origins: [SITE],
  inputSchema: { properties: { client: { description: 'One of Acme, Hush Ltd.' } } },
  recipe: {
    steps: [
      { op: 'lookup', input: 'client', choices: { 'Hush Ltd': '7' }, refresh: [] },
      { op: 'http', url: '{{site}}/crm/deals', write: { edits: {}, seen: { client: 'Hush Ltd' } } },
    ],
  },
  examples: [{ client: 'Acme' }, { client: 'Hush Ltd' }],
  checks: { fields: { client: { always: 'Hush Ltd' } } },
  corrections: [{ input: {}, rows: [{ client: 'Hush Ltd' }] }],
} as unknown as ToolDefinition;

describe("a tool's file", () => {
  it("has nothing from behind a login, and never one instance's ids", () => {
    expect(JSON.stringify(portableOf(TOOL, true))).not.toContain('Hush');
    const open = portableOf(TOOL, false);
    expect(open.corrections).toEqual(TOOL.corrections);
    expect(JSON.stringify(open.recipe)).not.toContain('7');
  });

  it('is withheld for choices that it cannot read again, until the folder has had them', () => {
    const choosing = (choices: object) =>
      ({ ...TOOL, fallback: { steps: [{ op: 'lookup', input: 'client', choices }] } }) as ToolDefinition;
    const tool = choosing({ 'Hush Ltd': '7' });
    const file = { tool: portableOf(tool, true) };
    expect(objectionToChoices(choosing({ true: 'on', false: '' }))).toBeUndefined();
    expect(objectionToChoices(tool)).toMatch(/--with-choices/);
    expect(objectionToChoices(tool, file)).toBeUndefined();
    expect(objectionToChoices(choosing({ 'Hush Ltd': '7', Newer: '8' }), file)).toMatch(/--with-choices/);
  });

  it('is withheld for a row that its recipe must quote, and lacks the captions that it need not', () => {
    const withStep = (step: object) => ({ ...TOOL, fallback: { steps: [step] } }) as ToolDefinition;
    const present = { path: '$[*].name', transforms: [{ op: 'pattern', pattern: '(Hush Ltd)' }] };
    const tool = withStep({ op: 'expect', present, otherwise: 'signed_out' });
    expect(objectionToChoices(tool)).toMatch(/a text from a row/);
    expect(objectionToChoices(tool, { tool: portableOf(tool, true) })).toBeUndefined();
    const portable = portableOf(withStep({ op: 'expect', complete: true, usual: ['link Hush Ltd'] }), true);
    expect(JSON.stringify(portable)).not.toContain('Hush');
    expect(portableOf(portable, true)).toEqual(portable);
  });

  it('is withheld if its recipe has a secret or a corrected row', () => {
    const login = { credentials: { password: 'open sesame' } } as OpenedLogin;
    const withStep = (step: object) => ({ ...TOOL, recipe: { steps: [step] } }) as ToolDefinition;
    expect(objectionToExport(TOOL, login)).toBeUndefined();
    expect(objectionToExport(withStep({ form: { key: 'open sesame' } }), login)).toMatch(/password/);
    expect(objectionToExport(withStep({ where: [{ is: 'different', value: 'Hush' }] }), login)).toMatch(/correction/);
    const { recipe: fallback } = withStep({ where: [{ is: 'different', value: 'Hush' }] });
    expect(objectionToExport({ ...TOOL, fallback }, login)).toMatch(/correction/);
  });
});

it.each([
  ['same', [1, 1], [1, 1], undefined],
  ['conflict', [1, 1], [2, 1], undefined],
  ['change', [2, 1], [1, 1], [1, 1]],
  ['ahead', [1, 1], [2, 1], [1, 1]],
  ['conflict', [1, 2], [2, 1], [1, 1]],
  ['change', [2, 2], [2, 1], [1, 1]],
])('finds %s for the file %j, with %j here and %j agreed', (action, file, here, agreed) => {
  expect(standingOf({ file }, { file: here }, agreed && { file: agreed })).toBe(action);
});

describe('places', () => {
  const stored = { sites: [{ name: 'crm', home: SITE, address: 'https://live.example' }], logins: [] };

  it('guesses no address, and takes none that another folder gave to the same name', () => {
    const other = 'https://other.example';
    const places = new Places(stored, new Map([['crm', other]]), []);
    expect(() => places.sitesInFile({ ...TOOL, site: other, origins: [other] })).toThrow(/address for the site crm/);
  });

  it('tells two applications on one host apart by their prefixes', () => {
    const homes = new Map(['wiki', 'crm'].map((name) => [name, `${SITE}/${name}`]));
    const places = new Places({ sites: [], logins: [] }, homes, []);
    places.bindOthersAsWritten();
    expect(places.sitesInFile(TOOL).map(({ name }) => name)).toEqual(['crm']);
  });

  it("takes a site's only login for one name, and not for a second", () => {
    const places = new Places(stored, new Map(), [{ id: 'a', site: SITE } as Login]);
    expect(places.loginFor('clerk', SITE)).toBe('a');
    expect(() => places.loginFor('boss', SITE)).toThrow(/which login/);
  });
});

it.each([
  [{ 'droplets/a/tool.json': {} }, /tool.json: a droplet has only/],
  [{ 'droplets/b/tools/x.json': {} }, /b\/droplet.json is missing/],
  [{ 'droplets/a/tools/x.json': { tool: {} } }, /tools\/x.json: tool\./],
  [{ 'droplets/a/watches/x.json': { tool: 'x', every: '1s' } }, /watches\/x.json: every/],
  [{ 'sites.json': { format: 1, sites: { a: 'https://me:pw@host' } } }, /sites.json: a must be an address/],
])('names the file and the fault in %j', (files, fault) => {
  expect(() =>
    parseFolder({ 'sites.json': { format: 1, sites: {} }, 'droplets/a/droplet.json': {}, ...files }),
  ).toThrow(fault);
});
