// The worker's load: tools are built on generated sites, which are then redesigned, so that the tools must be healed.
import { ok } from 'node:assert';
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

/** Of a search or of a field that may be empty, some seeds give a sample that no build could use. */
async function subjectFor(serial) {
  for (let attempt = 0; ; attempt++) {
    const subject = await startSubject(LISTS[serial % LISTS.length], `${serial}/${attempt}`);
    const { sample } = subject.request;
    if (sample.length > 1 && !Object.values(sample[0]).includes(null)) return subject;
    subject.close();
  }
}

/**
 * One build and one heal on a site of their own. `published` hears of each that has, once a call has given the right rows.
 * Gives why one has not.
 */
export async function buildAndHeal({ api, follow }, serial, published) {
  const subject = await subjectFor(serial);
  const order = serial % WHOLE_EVERY === 0 ? subject.request : withoutInput(subject);
  const name = `${subject.name}_${serial}`;
  // One droplet could not hold them all.
  const droplet = `bench-${subject.name}`;
  const path = `/v1/tools/droplet_${droplet}_${name}`;
  async function finish(started) {
    const { version, message } = await follow(await started).catch((refusal) => refusal);
    if (version === undefined) return message ?? `${name} needed no heal.`;
    const { result } = await api('POST', `${path}/run`, { input: order.inputs ?? {} });
    ok(areSameRows(result, subject.truth(subject.request.inputs)), `${name} gives other rows than its site has.`);
    published();
  }
  try {
    const refusal = await finish(api('POST', '/v1/builds', { ...order, droplet, name }));
    if (refusal) return refusal;
    const { design } = subject.state;
    if (design.isScripted) design.api = `/api/v2${design.path}`;
    else for (const kind of ['renamed-classes', 'table-to-cards']) subject.mutate(kind, new Random(serial));
    return await finish(api('POST', `${path}/heal`));
  } finally {
    subject.close();
  }
}
