import { joinQuery, splitQuery } from '#recipes';
import type { Exchange } from '../../net/types.js';
import type { Trial } from '../../probe/prober.js';
import { partId, shapeOfAddress } from '../../request/shape.js';

/** Anything else where a name should be may be a key. */
const PLAIN_NAME = /^[a-z_.[\]-]{1,24}\d{0,2}(?==)/i;
const PARAMETERS_SHOWN = 12;

/** The query without its values, which may be secret. */
function outlineOf(address: string): string {
  const pairs = splitQuery(new URL(address).search.slice(1)).filter(({ text }) => text !== '');
  const blanked = pairs.map((pair) => ({ ...pair, text: PLAIN_NAME.exec(pair.text)?.[0].concat('=…') ?? '…' }));
  return pairs.length > 0 ? `?${joinQuery(blanked.slice(0, PARAMETERS_SHOWN))}` : 'no query';
}

/** How the address that was asked for differs from the one that gave the sample. */
export function describeAddress(asked: string, original: string): string {
  const [ours, theirs] = [asked, original].map((each) => outlineOf(each));
  if (ours !== theirs) return `it asked with ${ours}, and the sample came with ${theirs}`;
  const valuesOf = (address: string): string[] =>
    shapeOfAddress(address.split('#')[0]!).parts.map((part) => partId(part) + part.value);
  const isSame = valuesOf(asked).join() === valuesOf(original).join();
  return `it asked with ${ours} and ${isSame ? 'the same values as' : 'other values than'} for the sample`;
}

/** Why the example, asked for once more, gave no sample. `original` is the address that first gave it. */
export function whyUnrepeated({ error, exchanges }: Trial, original: string, otherwise: string): string {
  const isAlike = ({ url }: Exchange): boolean => url.split(/[?#]/)[0] === original.split(/[?#]/)[0];
  const asked = original.includes('?') ? exchanges.findLast(isAlike) : undefined;
  return (error?.message ?? otherwise) + (asked ? `; ${describeAddress(asked.url, original)}` : '');
}
