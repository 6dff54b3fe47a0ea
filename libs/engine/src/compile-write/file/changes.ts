import { isObject, type Json } from '#recipes';
import { isAnswered, pageOf } from '../../capture/pages.js';
import type { Exchange } from '../../net/types.js';
import { lastName, type Leaf, nodesOf } from '../../page/json-leaves.js';
import { jsonOf } from '../../runtime/json-of.js';
import { valueKey } from '../../values/compare.js';
import { asText } from '../../values/text.js';
import { membersOf } from '../record.js';

/** A form's field turns a number into text. */
const spelled = (value: Json): string => valueKey(typeof value === 'number' ? String(value) : value);

/**
 * The names of the members that a request sends otherwise than the file's last answer with that record had them. The record is
 * known by its address, or by one of `keys` in an object with most of the members.
 */
export function changedBy(sent: Exchange, members: Leaf[], keys: string[], traffic: Exchange[]): string[] {
  const namesakes = (record: Json): Leaf[][] => {
    const held = membersOf(record);
    return members.map((member) => held.filter((each) => lastName(each.keys) === lastName(member.keys)));
  };
  const isRecord = (value: Json): boolean =>
    isObject(value) &&
    Object.values(value).some((each) => typeof each !== 'object' && keys.includes(asText(each))) &&
    namesakes(value).filter(({ length }) => length > 0).length * 2 > members.length;
  for (const earlier of traffic.filter((each) => each.sentAt < sent.sentAt && isAnswered(each)).reverse()) {
    const json = jsonOf(pageOf(earlier));
    const record = earlier.url === sent.url ? json : nodesOf(json ?? null).find(({ value }) => isRecord(value))?.value;
    if (record === undefined) continue;
    return namesakes(record).flatMap((before, at) => {
      const { keys: path, value } = members[at]!;
      return before.length > 0 && before.every((each) => spelled(each.value) !== spelled(value)) ? lastName(path) : [];
    });
  }
  return [];
}
