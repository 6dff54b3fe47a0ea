import type { JsonObject } from '#recipes';
import type { Exchange } from '../../net/types.js';
import type { Route } from '../../probe/prober.js';
import type { Study } from '../../probe/study.js';
import type { Binding } from '../../request/binding.js';
import type { Placing } from '../../request/placing.js';
import { isSameEndpoint, shapeOf, type RequestShape } from '../../request/shape.js';
import { leavingOut } from '../../spec/inputs.js';
import { differingSegments } from './counterparts.js';
import { leaveOutLike, partsWith, switchLike } from './defaults.js';
import { formCharsetOf } from './form-charset.js';

/** Has the page show what it sends when an optional input's control is left alone, and when a checkbox is the other way. */
export async function observeTwins(route: Route, { bindings, task, prober }: Study): Promise<void> {
  const observe = async (binding: Binding): Promise<void> => {
    const { input, checkbox } = binding;
    const other = !task.inputs[input];
    const variants: Record<string, JsonObject> = {
      ...(task.optional?.includes(input) && { '': leavingOut(task.inputs, [input]) }),
      ...(checkbox && { [String(other)]: { ...task.inputs, [input]: other } }),
    };
    for (const [key, variant] of Object.entries(variants))
      binding.twins = { ...binding.twins, [key]: (await prober.observe(route, variant)).exchanges };
  };
  await Promise.all(bindings.filter(({ input }) => route.carries.includes(input)).map(observe));
}

/** Gives a request what its twins teach. Names the checkboxes that it turns out to carry. */
export function followTwins(
  exchange: Exchange,
  shape: RequestShape,
  templates: Placing['templates'],
  { bindings, approach }: Study,
): string[] {
  const twinAmong = (traffic: Exchange[], binding: Binding): RequestShape | undefined => {
    const inPath = partsWith(binding, templates).filter(({ place }) => place === 'path');
    const isTwin = (other: Exchange): boolean => {
      if (inPath.length === 0) return isSameEndpoint(other, exchange);
      const theirs = other.kind === exchange.kind && other.method === exchange.method && shapeOf(other);
      return !!theirs && (other.kind === 'document' || differingSegments(shape, theirs)[0].length <= inPath.length + 1);
    };
    const twin = traffic.findLast(isTwin);
    return twin && shapeOf(twin, formCharsetOf(approach));
  };
  return bindings.flatMap((binding) => {
    const twins = Object.entries(binding.twins ?? {}).flatMap(([key, traffic]) => {
      const twin = twinAmong(traffic, binding);
      return twin ? [[key, twin] as const] : [];
    });
    if (!twins[0]) return [];
    if (binding.checkbox) return switchLike(Object.fromEntries(twins), binding, shape, templates) ? binding.input : [];
    leaveOutLike(twins[0][1], binding, shape, templates, () => true);
    return [];
  });
}
