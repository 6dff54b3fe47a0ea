import { type Place, textOf } from '#recipes';

/** All that a row says, whatever a tool reads of it. Rows of two pages are compared by this. */
export function textOfRow({ nodes, json }: Place): string {
  return nodes ? textOf(nodes) : JSON.stringify(json);
}
