import type { INestApplication, Type } from '@nestjs/common';
import { ModulesContainer } from '@nestjs/core';
import type { OpenAPIObject } from '@nestjs/swagger';
import { getMetadataStorage } from 'class-validator';

type Schema = Record<string, unknown>;
type Rule = ReturnType<ReturnType<typeof getMetadataStorage>['getTargetValidationMetadatas']>[number];

/** What JSON Schema calls each of class-validator's rules. */
const KEYWORDS: Record<string, (...limits: unknown[]) => Schema> = {
  isInt: () => ({ type: 'integer' }),
  isUuid: () => ({ format: 'uuid' }),
  min: (minimum) => ({ minimum }),
  max: (maximum) => ({ maximum }),
  isLength: (minLength, maxLength) => ({ minLength, maxLength }),
  maxLength: (maxLength) => ({ maxLength }),
  arrayNotEmpty: () => ({ minItems: 1 }),
  arrayMaxSize: (maxItems) => ({ maxItems }),
  arrayUnique: () => ({ uniqueItems: true }),
  // OpenAPI's dialect has no Unicode classes.
  matches: (pattern) => (pattern instanceof RegExp && pattern.flags === '' ? { pattern: pattern.source } : {}),
};

/** Adds to the description what `DtoPipe` holds bodies and queries to, so that the two cannot drift apart. */
export function describeRules(document: OpenAPIObject, app: INestApplication): OpenAPIObject {
  const dtosByOperation = dtosOfHandlers(app);
  for (const dto of new Set([...dtosByOperation.values()].flat())) {
    const schema = document.components?.schemas?.[dto.name];
    if (!schema || !('properties' in schema)) continue;
    schema.additionalProperties = false;
    for (const [name, property] of Object.entries(schema.properties ?? {})) {
      // The rules of a field that takes several kinds of value hold for only one of them.
      if (!('oneOf' in property)) Object.assign(property, rulesOf(dto, name));
    }
  }
  for (const item of Object.values(document.paths)) {
    for (const operation of [item.get, item.post, item.put, item.patch, item.delete]) {
      const dtos = dtosByOperation.get(operation?.operationId ?? '') ?? [];
      for (const parameter of operation?.parameters ?? []) {
        if (!('in' in parameter) || parameter.in !== 'query') continue;
        for (const dto of dtos) parameter.schema = { ...parameter.schema, ...rulesOf(dto, parameter.name) };
      }
    }
  }
  return document;
}

/** By the operation's id, which Nest makes of the controller's and the method's name. */
function dtosOfHandlers(app: INestApplication): Map<string, Type[]> {
  const controllers = [...app.get(ModulesContainer).values()].flatMap(({ controllers }) => [...controllers.values()]);
  return new Map(
    controllers.flatMap(({ metatype }) => {
      const { name, prototype } = metatype as { name: string; prototype: object };
      return Object.getOwnPropertyNames(prototype).map((method): [string, Type[]] => {
        const types = (Reflect.getMetadata('design:paramtypes', prototype, method) ?? []) as (Type | undefined)[];
        return [
          `${name}_${method}`,
          types.filter((type) => type !== undefined && allRulesOf(type).length > 0) as Type[],
        ];
      });
    }),
  );
}

function allRulesOf(dto: Type): Rule[] {
  return getMetadataStorage().getTargetValidationMetadatas(dto, '', true, false);
}

function rulesOf(dto: Type, property: string): Schema {
  const rules = allRulesOf(dto).filter(({ propertyName, each }) => propertyName === property && !each);
  const keywords = rules.map(({ name = '', constraints }) => KEYWORDS[name]?.(...((constraints ?? []) as unknown[])));
  return Object.assign({}, ...keywords) as Schema;
}
