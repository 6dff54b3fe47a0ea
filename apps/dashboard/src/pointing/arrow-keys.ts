import type { Box } from '#client';

const DIRECTIONS: Record<string, [x: number, y: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** A step to the side counts for more than one ahead, so that the keys keep to a row or a column. */
const SIDEWAYS_COST = 4;

export function directionOf(key: string): [x: number, y: number] | undefined {
  return Object.hasOwn(DIRECTIONS, key) ? DIRECTIONS[key] : undefined;
}

function gap(start: number, size: number, otherStart: number, otherSize: number): number {
  return Math.max(0, otherStart - start - size, start - otherStart - otherSize);
}

/** The box to which a key leads: left and right in the page's order, up and down by place, a letter to the next text that begins so. */
export function boxAfterKey(key: string, boxes: Box[], at: number): number | undefined {
  const last = boxes.length - 1;
  if (key === 'Home' || key === 'End') return key === 'Home' ? 0 : last;
  if (/^\S$/u.test(key)) {
    const fitting = [...boxes.keys()].filter((each) => boxes[each]!.text.toLowerCase().startsWith(key.toLowerCase()));
    return fitting.find((each) => each > at) ?? fitting[0] ?? at;
  }
  const [across, down] = directionOf(key) ?? [];
  if (across === undefined || down === undefined) return undefined;
  if (across !== 0) return Math.min(last, Math.max(0, at + across));

  const from = boxes[at]!;
  const costs = boxes.map(({ x, y, width }) => {
    const ahead = (y - from.y) * down;
    return ahead < from.height / 2 ? Infinity : ahead + SIDEWAYS_COST * gap(from.x, from.width, x, width);
  });
  const least = Math.min(...costs);
  return least === Infinity ? at : costs.indexOf(least);
}
