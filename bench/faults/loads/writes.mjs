import { equal, ok } from 'node:assert';
import { until } from '../caller.mjs';
import { messageTool } from '../tools.mjs';

/** How often the site may have a write, by the end of its approval. */
const TIMES_SENT = { succeeded: [1], failed: [0], unknown: [0, 1] };
/** Besides success: decided already, and the outcome is not known. */
const OUTCOMES = { expect: [200, 202, 409, 502] };

/** Approved writes, each from a caller who repeats both the call and the approval. The site counts what arrives. */
export async function writes({ apis, site }) {
  const tool = await apis[0].import(messageTool(site.origin));
  const call = (api, text, options) => api.run(tool, { text }, { headers: { 'idempotency-key': text }, ...options });
  const approve = (api, { id }) => api('POST', `/v1/approvals/${id}`, { decision: 'approve' }, OUTCOMES);
  let accepted = [];
  let asked = 0;

  async function ask(api) {
    const text = `Message ${++asked}`;
    const write = { text, id: (await call(api, text)).body.approval.id };
    accepted.push(write);
    return write;
  }

  async function endOf(write) {
    const { status } = (await apis[0]('GET', `/v1/approvals/${write.id}`)).body;
    if (status === 'pending') await approve(apis[0], write);
    // A sender that was taken for dead corrects the record when Postgres is back.
    return status in TIMES_SENT && (status === 'succeeded' || !write.wasConfirmed) && status;
  }

  const load = {
    name: 'writes',
    pauseMs: 200,
    /** The API that was last asked to send. */
    sender: undefined,
    /** This one waits through the fault. */
    async begin() {
      (await ask(apis[0])).hasWaited = true;
    },
    async step(api, _count, otherApi) {
      const write = await ask(api);
      load.sender = api;
      write.wasConfirmed = (await approve(api, write)).status === 200;
      await approve(otherApi, write);
      await call(otherApi, write.text, OUTCOMES);
      return write.wasConfirmed;
    },
    async verify() {
      const ends = { failed: 0, unknown: 0 };
      for (const write of accepted) {
        const status = await until(`the end of approval ${write.id}`, () => endOf(write));
        for (const api of apis) await call(api, write.text, OUTCOMES);
        const times = site.writes.get(write.text) ?? 0;
        ok(TIMES_SENT[status].includes(times), `Approval ${write.id} is ${status}, and was sent ${times} times`);
        if (write.hasWaited) equal(status, 'succeeded', `Approval ${write.id}, which only waited, is ${status}`);
        if (status in ends) ends[status]++;
      }
      for (const [text, times] of site.writes) equal(times, 1, `The site has "${text}" ${times} times`);
      const note = `of ${accepted.length} approvals, ${ends.unknown} ended as unknown and ${ends.failed} as not sent`;
      accepted = [];
      return note;
    },
  };
  return load;
}
