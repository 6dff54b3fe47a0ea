import type { ArgumentMetadata, PipeTransform, Type } from '@nestjs/common';
import { plainToInstance } from 'class-transformer';
import { validateSync } from 'class-validator';
import { ServiceError } from '#services/errors';
import { type DtoRules, rulesOf } from './dto-rules.js';

/**
 * Checks bodies and queries against their DTO classes. Nest's `ValidationPipe` would copy a body deeply and drop keys
 * such as `constructor` from it, but inputs, samples and recordings must arrive exactly as they were sent.
 */
export class DtoPipe implements PipeTransform {
  private readonly rulesByDto = new Map<Type, DtoRules>();

  transform(value: unknown, { type, metatype }: ArgumentMetadata): unknown {
    if ((type !== 'body' && type !== 'query') || !metatype || metatype === Object) return value;
    const body = value === undefined ? {} : value;
    if (typeof body !== 'object' || body === null || Array.isArray(body)) {
      throw new ServiceError('invalid_input', 'The body must be a JSON object.');
    }

    let rules = this.rulesByDto.get(metatype);
    if (!rules) this.rulesByDto.set(metatype, (rules = rulesOf(metatype)));
    const { fields } = rules;
    const unknown = Object.keys(body).find((key) => !fields.includes(key));
    if (unknown !== undefined) {
      const kind = type === 'body' ? 'field' : 'query parameter';
      const detail = `There is no ${kind} "${unknown.slice(0, 100)}" here; there are ${fields.join(', ')}.`;
      throw new ServiceError('invalid_input', detail);
    }

    // Many clients write null for what they leave out.
    const given = Object.fromEntries(Object.entries(body).filter(([, each]) => each !== null));
    const dto = (type === 'query' ? plainToInstance(metatype, given) : Object.assign(new metatype(), given)) as object;
    if (rules.surelyPasses(dto)) return dto;
    const faults = validateSync(dto, { stopAtFirstError: true }).flatMap(({ property, constraints = {} }) =>
      Object.hasOwn(given, property) ? Object.values(constraints) : `${property} is required`,
    );
    if (faults.length > 0) throw new ServiceError('invalid_input', `${faults.join('; ')}.`);
    return dto;
  }
}
