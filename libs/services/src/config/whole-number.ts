import { z } from 'zod';

/** For a setting, which comes as text. */
export function wholeNumber(min: number, max: number): z.ZodType<number, string> {
  return z
    .string()
    .refine((text) => /^\d+$/.test(text) && +text >= min && +text <= max, `must be a number from ${min} to ${max}`)
    .transform(Number)
    .meta({ minimum: min, maximum: max });
}
