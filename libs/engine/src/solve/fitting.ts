import { compileField, type Json, type Place, type Reader, type Transform } from '#recipes';
import { fitsSample } from '../values/compare.js';
import { cheapest, unique } from '../values/text.js';
import type { Hypothesis } from './types.js';

/** What a proposed reader gives; nothing if it fails. */
export function tryReader(reader: Reader, place: Place): Json | undefined {
  try {
    return compileField(reader)(place);
  } catch {
    return undefined;
  }
}

export function distinctReaders(proposed: Hypothesis[]): Hypothesis[] {
  return unique(cheapest(proposed), ({ reader }) => JSON.stringify(reader));
}

/** The proposals that give the sample's value at a place, cheapest first. */
export function thoseThatFit(proposed: Hypothesis[], place: Place, value: Json): Hypothesis[] {
  return distinctReaders(proposed).filter(({ reader }) => fitsSample(tryReader(reader, place), value));
}

export function withTransforms(reader: Reader, transforms: Transform[]): Reader {
  return transforms.length > 0 ? { ...reader, transforms } : reader;
}
