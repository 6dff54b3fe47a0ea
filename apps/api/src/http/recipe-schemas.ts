import { getSchemaPath, type OpenAPIObject } from '@nestjs/swagger';
import { recipeComponents } from '#recipes';

type Part = 'Chain' | 'ChainStep' | 'Correction' | 'Json' | 'ProposedReader' | 'Recipe' | 'Step' | 'ToolDefinition';

/** A part of the recipe language. Not for a DTO that MCP's tools take, whose schemas must stand alone. */
export function recipePart(name: Part): { allOf: { $ref: string }[] } {
  return { allOf: [{ $ref: getSchemaPath(name) }] };
}

export function describeRecipes(document: OpenAPIObject): OpenAPIObject {
  const schemas = document.components?.schemas ?? {};
  for (const schema of Object.values(schemas)) {
    const properties = ('properties' in schema && schema.properties) || {};
    // The DTOs spell a reader out in brief, for MCP.
    const { reader } = properties;
    if (reader && 'properties' in reader)
      properties.reader = { ...recipePart('ProposedReader'), description: reader.description };
  }
  Object.assign(schemas, recipeComponents());
  return document;
}
