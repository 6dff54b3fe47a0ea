import type { Type } from '@nestjs/common';
import { getMetadataStorage, ValidationTypes } from 'class-validator';

type Rule = ReturnType<ReturnType<typeof getMetadataStorage>['getTargetValidationMetadatas']>[number];
type Dto = Record<string, unknown>;
type Test = (dto: Dto, value: unknown) => boolean;

export interface DtoRules {
  fields: string[];
  /** True only if class-validator would find no fault. It takes several times as long to say so. */
  surelyPasses(dto: object): boolean;
}

export function rulesOf(type: Type): DtoRules {
  const rules = getMetadataStorage().getTargetValidationMetadatas(type, '', true, false);
  const fields = [...new Set(rules.map(({ propertyName }) => propertyName))];
  const isCondition = (rule: Rule): boolean => rule.type === ValidationTypes.CONDITIONAL_VALIDATION;
  const checks = fields.map((field) => {
    const own = rules.filter(({ propertyName }) => propertyName === field);
    const conditions = own.filter(isCondition).map(({ constraints }) => constraints[0] as Test);
    const tests = own.filter((rule) => !isCondition(rule)).map((rule) => testOf(type, rule));
    return (dto: Dto): boolean => {
      const holds = (test: Test): boolean => test(dto, dto[field]);
      return !conditions.every(holds) || tests.every(holds);
    };
  });
  return { fields, surelyPasses: (dto) => checks.every((check) => check(dto as Dto)) };
}

function testOf({ name: targetName }: Type, rule: Rule): Test {
  if (rule.type !== ValidationTypes.CUSTOM_VALIDATION) return () => false;
  const { propertyName: property, constraints, each } = rule;
  const validators = getMetadataStorage().getTargetValidatorConstraints(rule.constraintCls);
  return (object, value) => {
    const about = { targetName, property, object, value, constraints };
    const isValid = (one: unknown): boolean =>
      validators.every(({ instance }) => instance.validate(one, about) === true);
    return each && Array.isArray(value) ? value.every(isValid) : isValid(value);
  };
}
