import { describe, expect, test } from 'vitest';
import { diffRecipes, type JsonObject, type Row, type Step } from '#recipes';
import { BEDS, each, escape, page, priced, type Plant } from '../stages/testing/nursery.js';
import type { Rejection } from '../spec/types.js';
import { AnswerNeeded, type Asker } from '../questions/types.js';
import { expectFailure, Reply, sharedEngine } from '../runtime/testing/site.js';
import { testTool, validateDefinition } from './examine.js';
import { captureForHeal, compileHeal, validateHeal } from './stages.js';
import { EXAMPLES, ofBed, startGarden, type Draw } from './testing/garden.js';

const engine = sharedEngine();

type Columns = Record<string, (plant: Plant) => string>;
const name = (plant: Plant) => plant.name;
const price = (plant: Plant) => `$${plant.price.toFixed(2)}`;
const deposit = (plant: Plant) => `$${(plant.price / 2 + 1.01).toFixed(2)}`;

function listing(columns: Columns, { path = '/plants', filter = 'bed' } = {}): Draw {
  return ({ path: asked, query }, stock) => {
    if (asked === '/') return page(`<a href="/about">About</a> <a href="${path}">Plants</a>`);
    if (asked !== path) return new Reply(404, 'Not found');
    const options = each(BEDS, (bed) => `<option>${escape(bed)}</option>`);
    const cells = (plant: Plant) => each(Object.values(columns), (show) => `<td>${show(plant)}</td>`);
    return page(`<form><label>Bed <select name="${filter}">${options}</select></label><button>Show</button></form>
      <table class="stock"><thead><tr>${each(Object.keys(columns), (header) => `<th>${header}</th>`)}</tr></thead>
      <tbody>${each(ofBed(stock, query[filter]), (plant) => `<tr>${cells(plant)}</tr>`)}</tbody></table>`);
  };
}

const request: Step = { op: 'http', url: '{{site}}/plants', query: { bed: '{{input.bed}}' } };
const reading = {
  op: 'select',
  rows: 'tbody tr',
  fields: { name: { column: 'Plant' }, price: { column: 'Price', transforms: [{ op: 'number' }] } },
} satisfies Step;

/** An imported tool, which has no build to go back to, with the results of its examples. */
async function workingTool(
  steps: Step[] = [request, reading],
  columns: Columns = { Plant: name, Price: price },
  changes = {},
) {
  const garden = await startGarden(engine, listing(columns), steps, changes);
  const { tool, context } = garden;
  const tested = await testTool(tool, context);
  const broken = {
    tool,
    results: tested.passed ? tested.results : [],
    failure: { input: EXAMPLES[0]!, reason: 'it failed' },
  };
  const heal = async (asker?: Asker) => {
    const capture = await captureForHeal(broken, { ...context, asker });
    if ('isWorking' in capture) return undefined;
    const evidence: Rejection[] = [];
    for (let round = 1; ; round++) {
      const verdict = await validateHeal(
        broken,
        capture,
        await compileHeal(broken, capture, evidence, context),
        context,
      );
      if (verdict.passed) {
        const rowsFor = async (input: JsonObject) =>
          (await engine.load(verdict.tool).call(input, context)).result as Row[];
        return { ...verdict, rowsFor };
      }
      if (!verdict.canRetry || round === 3) throw new Error(verdict.explanation);
      evidence.push(...verdict.rejections);
    }
  };
  return { ...garden, broken, heal };
}

describe('a heal', () => {
  test('learns the paging of a list that had one page, in words of no language', async () => {
    const guard: Step = { op: 'expect', complete: true, usual: [], longest: 12 };
    const { heal, state, call } = await workingTool([request, guard, reading]);
    const whole = state.draw;
    state.draw = (visit, stock) => {
      const [rows, at] = [ofBed(stock, visit.query.bed), Number(visit.query.vo ?? 1)];
      const drawn = whole(visit, rows.slice((at - 1) * 11, at * 11));
      const onward = escape(new URLSearchParams({ ...visit.query, vo: String(at + 1) }));
      return typeof drawn === 'string' && at * 11 < rows.length ? `${drawn}<a href="?${onward}">Zimu</a>` : drawn;
    };
    await expectFailure(call(EXAMPLES[0]!), 'recipe_failed', 'may go on');
    expect(await (await heal())!.rowsFor(EXAMPLES[0]!)).toEqual(priced(ofBed(state.stock, 'Border')));
  });

  test('sends a new POST pager unasked only if the list is known to go on behind it', async () => {
    const { heal, state, site } = await workingTool();
    const redesign =
      (size: number, more = ''): Draw =>
      (visit, stock) => {
        const sent = { ...visit.query, ...Object.fromEntries(new URLSearchParams(visit.body)) };
        const [rows, at] = [ofBed(stock, sent.bed), Number(sent.vo ?? 1)];
        const drawn = listing({ Plant: name, Cost: price })(
          { ...visit, query: sent },
          rows.slice((at - 1) * size, at * size),
        );
        const form = `<form method="post" action="/plants"><input type="hidden" name="bed" value="${escape(sent.bed ?? '')}">${more}<button name="vo" value="${at + 1}">Zimu</button></form>`;
        return typeof drawn === 'string' && at * 11 < rows.length ? drawn + form : drawn;
      };
    for (const doubtful of [redesign(100), redesign(11, '<input type="hidden" name="ku" value="pako">')]) {
      state.draw = doubtful;
      await expect(heal()).rejects.toMatchObject({ question: { kind: 'request' } });
    }
    expect(site.visits.filter(({ method }) => method === 'POST')).toEqual([]);
    state.draw = redesign(11);
    expect(await (await heal())!.rowsFor(EXAMPLES[0]!)).toEqual(priced(ofBed(state.stock, 'Border')));
  });

  test.each([true, false])('sends a POST search unasked only if there was one before: %s', async (postsSearch) => {
    const { heal, state, site } = await workingTool(undefined, undefined, { postsSearch });
    state.draw = ({ path, method, body }, stock) => {
      const form =
        '<form method="post" action="/zurig"><label>Bagu <input name="wu"></label><button>Kelos</button></form>';
      if (path !== '/zurig' || method !== 'POST') return path === '/' ? page(form) : new Reply(404, 'Not found');
      const rows = stock.filter(({ bed }) => bed === new URLSearchParams(body).get('wu'));
      return page(
        `${form}<table>${each(rows, (plant) => `<tr><td>${name(plant)}</td><td>${price(plant)}</td></tr>`)}</table>`,
      );
    };
    if (postsSearch)
      expect(await (await heal())!.rowsFor({ bed: 'Alpine' })).toEqual(priced(ofBed(state.stock, 'Alpine')));
    else await expect(heal()).rejects.toMatchObject({ question: { kind: 'request' } });
    expect(site.visits.some(({ method }) => method === 'POST')).toBe(postsSearch);
  });

  test('finds nothing to do for a tool that works, and blames no recipe for an outage', async () => {
    const { heal, state } = await workingTool();
    expect(await heal()).toBeUndefined();
    state.draw = () => new Reply(503);
    await expectFailure(heal(), 'site_unavailable');
  });

  test('holds a tool without checks to its old results', async () => {
    const steps: Step[] = [
      request,
      { op: 'select', rows: 'tbody tr', fields: { name: 'td:nth-child(1)', cost: 'td:nth-child(2)' } },
    ];
    const { broken, heal, state } = await workingTool(steps);
    broken.tool = { ...broken.tool, checks: undefined };
    expect(await heal()).toBeUndefined();
    state.draw = listing({ Price: price, Plant: name });
    const [first] = await (await heal())!.rowsFor(EXAMPLES[0]!);
    expect(first).toEqual(broken.results[0]!.rows[0]);
  });

  test('changes one reader for a renamed column, though rows have gone and changed', async () => {
    const { heal, state, tool } = await workingTool();
    state.draw = listing({ Deposit: deposit, Plant: name, Cost: price });
    state.stock = state.stock
      .filter(({ id }) => id % 4 > 0)
      .map((plant) => (plant.id % 3 ? plant : { ...plant, price: plant.price + 1 }));
    const healed = (await heal())!;
    expect(await healed.rowsFor({ bed: 'Alpine' })).toEqual(priced(ofBed(state.stock, 'Alpine')));
    expect(healed.tool).toMatchObject({
      summary: tool.summary,
      inputSchema: tool.inputSchema,
      outputSchema: tool.outputSchema,
    });
    const changes = diffRecipes(tool.recipe, healed.tool.recipe).filter(({ kind }) => kind !== 'added');
    expect(changes).toMatchObject([
      { after: { rows: 'tbody tr', fields: { name: { column: 'Plant' }, price: { column: 'Cost' } } } },
    ]);
  });

  test("finds a moved page from the site's root, and keeps a filter of the old recipe", async () => {
    const state = (plant: Plant) => (plant.id % 2 ? 'Potted' : 'Bare');
    const potted: Step = {
      ...reading,
      locals: { root: { column: 'Root' } },
      where: [{ field: 'root', is: 'equal', value: 'Potted' }],
    };
    const garden = await workingTool([request, potted], { Plant: name, Price: price, Root: state });
    garden.state.draw = listing({ Sold: state, Plant: name, Price: price }, { path: '/shop/stock', filter: 'area' });
    const expected = priced(ofBed(garden.state.stock, 'Alpine').filter(({ id }) => id % 2));
    expect(await (await garden.heal())!.rowsFor({ bed: 'Alpine' })).toEqual(expected);
  });

  test('finds anew the value that a filter leaves out, though another column has taken its place', async () => {
    const state = (plant: Plant) => (plant.id % 3 ? 'Potted' : 'Bare');
    const where = [{ field: 'root', is: 'different' as const, value: 'Bare' }];
    const garden = await workingTool([request, { ...reading, locals: { root: { column: 2 } }, where }], {
      Plant: name,
      Price: price,
      Root: state,
    });
    garden.state.draw = listing({
      Sold: state,
      Plant: name,
      Stem: ({ id }) => (id % 2 ? 'Bare' : 'Leafy'),
      Cost: price,
    });
    const expected = priced(ofBed(garden.state.stock, 'Alpine').filter(({ id }) => id % 3));
    expect(await (await garden.heal())!.rowsFor({ bed: 'Alpine' })).toEqual(expected);
  });

  test('takes no lookalike for a field that is gone', async () => {
    const { heal, state } = await workingTool();
    state.draw = listing({ Plant: name, Deposit: deposit });
    await expect(heal()).rejects.toThrow(/"price" is neither in the rows/);
  });

  test('with no old row left, goes by names, and asks about a column that has lost its own', async () => {
    const { heal, state } = await workingTool();
    state.draw = listing({ Plant: name, Deposit: deposit, Outlay: price });
    state.stock = state.stock.map((plant) => ({
      ...plant,
      name: `Seedling ${'abcdefghij'[plant.id % 10]}${'klmnopq'[plant.id % 7]}`,
      price: plant.price + 2,
    }));
    const { question } = (await heal().catch((error: unknown) => error)) as AnswerNeeded;
    expect(question).toMatchObject({ key: 'heal/field/price', isForCaller: true });
    const answer = question.options.find(({ label }) => label.startsWith('Outlay'))!.id;
    const healed = (await heal({ ask: async () => answer, recall: () => answer }))!;
    expect(await healed.rowsFor({ bed: 'Alpine' })).toEqual(priced(ofBed(state.stock, 'Alpine')));
    expect(healed.report.unproved).toContainEqual(expect.stringContaining('No old value of "price"'));
  });
});

describe("an operator's recipe", () => {
  test('passes with checks of its own, and not if it ignores its input or finds nothing', async () => {
    const { tool, context } = await workingTool();
    const validate = (...steps: Step[]) => validateDefinition({ ...tool, recipe: { ...tool.recipe, steps } }, context);
    expect(await validate(request, reading)).toMatchObject({ passed: true, tool: { checks: tool.checks } });
    expect(await validate({ op: 'http', url: '{{site}}/plants' }, reading)).toMatchObject({
      explanation: expect.stringMatching(/should match nothing/),
    });
    expect(await validate(request, { ...reading, rows: 'li' })).toMatchObject({
      explanation: expect.stringMatching(/found no rows/),
    });
  });

  test('must agree with its browser', async () => {
    const { tool, context } = await workingTool();
    const opening: Step = { op: 'goto', url: '{{site}}/plants', query: { bed: '{{input.bed}}' } };
    const fallback = { strategy: 'browser_script' as const, steps: [opening, { op: 'read' as const }, reading] };
    const recipe = { ...tool.recipe, steps: [request, { ...reading, rows: 'tbody tr + tr' }] };
    expect(await validateDefinition({ ...tool, recipe, fallback }, context)).toMatchObject({
      explanation: expect.stringMatching(/11 rows where the browser shows 12/),
    });
  });
});

test('an optional input stays optional', async () => {
  const inputSchema = { type: 'object', properties: { bed: { type: 'string' } }, required: [] };
  const { state, heal } = await workingTool(undefined, undefined, { inputSchema });
  const moved = listing({ Plant: name, Price: price, Deposit: deposit }, { path: '/stock', filter: 'area' });
  state.draw = (visit, stock) => {
    const drawn = moved(visit, stock);
    return typeof drawn === 'string' ? drawn.replace('<option>', '<option value="">Any</option><option>') : drawn;
  };
  const { rowsFor } = (await heal())!;
  expect(await rowsFor({})).toEqual(priced(state.stock));
  expect(await rowsFor({ bed: 'Alpine' })).toEqual(priced(ofBed(state.stock, 'Alpine')));
});
