import { deepStrictEqual, equal } from 'node:assert';
import { Webhook } from 'standardwebhooks';
import { until } from '../caller.mjs';
import { itemsAt } from '../site.mjs';
import { itemsTool } from '../tools.mjs';

const byId = (rows) => new Map(rows.map((row) => [row.id, row]));

/** The receiver keeps a copy of the list by the events alone. One that is lost, doubled or late does not fit it. */
export async function watch({ apis: [api], site }) {
  const tool = await api.import(itemsTool(site.origin, 'watched'));
  const order = { tool, input: {}, every: '5s', key: 'id', webhook: `${site.origin}/hook` };
  const { id, secret } = (await api('POST', '/v1/watches', order)).body;
  await until('the baseline', async () => (await api('GET', `/v1/watches/${id}`)).body.lastRun);

  const copy = byId(itemsAt(site.version));
  const seen = new Map();
  let [events, repeats, flaws] = [0, 0, []];

  function apply(eventId, { type, data }) {
    // Delivery is at least once, and a receiver knows a repeat by its id.
    if (seen.has(eventId)) return void (repeats++, deepStrictEqual(data, seen.get(eventId)));
    seen.set(eventId, data);
    events++;
    equal(type, 'watch.changed');
    const steps = [
      ...data.created.map((after) => ({ after })),
      ...data.updated,
      ...data.deleted.map((before) => ({ before })),
    ];
    for (const { before, after } of steps) {
      deepStrictEqual(before, copy.get((before ?? after).id), `Event ${eventId} does not follow from those before it`);
      if (after) copy.set(after.id, after);
      else copy.delete(before.id);
    }
  }
  site.on('event', (body, headers) => {
    try {
      apply(headers['webhook-id'], new Webhook(secret).verify(body, headers));
    } catch (error) {
      flaws.push(error);
    }
  });
  const hasSeen = (version) => copy.get(0).price >= version;

  return {
    name: 'watch',
    pauseMs: 500,
    step: () => void site.version++,
    async recover() {
      const version = site.version + 1;
      await until("the watch's next event", () => hasSeen(version));
    },
    async verify() {
      await until("the watch's last event", () => hasSeen(site.version) || flaws.length > 0);
      const note = `${events} events, ${repeats} delivered again`;
      const [flaw] = flaws;
      [events, repeats, flaws] = [0, 0, []];
      if (flaw) throw flaw;
      deepStrictEqual(copy, byId(itemsAt(site.version)));
      return note;
    },
  };
}
