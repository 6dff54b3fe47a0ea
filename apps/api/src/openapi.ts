import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import { describeRules } from './http/describe-rules.js';
import { Problem } from './http/problem.js';
import { describeRecipes } from './http/recipe-schemas.js';
import { API_VERSION } from './version.js';

export function openApiOf(app: NestFastifyApplication): OpenAPIObject {
  const outline = new DocumentBuilder()
    .setTitle('toolDrop')
    .setDescription('Builds typed tools from websites, and calls them. AI apps can also use MCP at /mcp.')
    .setVersion(API_VERSION)
    .addBearerAuth({ type: 'http', bearerFormat: 'key' })
    .build();
  return describeRecipes(describeRules(SwaggerModule.createDocument(app, outline, { extraModels: [Problem] }), app));
}

export function serveOpenApi(app: NestFastifyApplication): void {
  // Made at the first request, to keep it out of the start.
  let document: OpenAPIObject | undefined;
  const server = app.getHttpAdapter().getInstance();
  server.get('/openapi.json', { config: { rules: { needs: 'nothing' } } }, () => (document ??= openApiOf(app)));
}
