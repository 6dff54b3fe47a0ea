// The worker's load: tools are built on generated sites, which are then redesigned, so that the tools must be healed.
import { ok, strictEqual } from 'node:assert';
import { Random } from '../../mutations/random.mjs';
import { startSubject } from '../../mutations/subjects.mjs';
import { areSameRows } from '../support/rows.mjs';

const LISTS = ['invoices', 'parcels', 'staff', 'meters', 'books', 'concerts'];
/** A tool with an input and further pages costs several times the visits, so only some have them. */
const WHOLE_EVERY = 7;

/** The subject's example as an address, on one page. */
function withoutInput({ name, request, state }) {
  state.design.paging = 'none';
  const url = new URL(request.url);
  url.searchParams.set(state.design.filter, Object.values(request.inputs)[0]);
  return { url: url.href, task: `List the ${name}.`, sample: request.sample };
}

/** One build and one heal on a site of their own, each followed by a call that is checked and by `ended`. */
export async function buildAndHeal({ api, follow }, serial, ended) {
  const subject = await startSubject(LISTS[serial % LISTS.length], serial);
  const order = serial % WHOLE_EVERY === 0 ? subject.request : withoutInput(subject);
  async function finish(started, version) {
    const job = await follow(await started);
    strictEqual(job.version, version, `The ${job.kind} of ${job.tool} has not published version ${version}.`);
    const { result } = await api('POST', `/v1/tools/${job.tool}/run`, { input: order.inputs ?? {} });
    ok(areSameRows(result, subject.truth(subject.request.inputs)), `${job.tool} gives other rows than its site has.`);
    ended();
    return job.tool;
  }
  try {
    const named = { ...order, droplet: 'bench-jobs', name: `${subject.name}_${serial}` };
    const tool = await finish(api('POST', '/v1/builds', named), 1);
    const { design } = subject.state;
    if (design.isScripted) design.api = `/api/v2${design.path}`;
    else for (const kind of ['renamed-classes', 'table-to-cards']) subject.mutate(kind, new Random(serial));
    await finish(api('POST', `/v1/tools/${tool}/heal`), 2);
  } finally {
    subject.close();
  }
}
