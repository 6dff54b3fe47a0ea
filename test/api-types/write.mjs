// `npm run generate:api-types`. It needs no stack: in preview, Nest reads the routes and starts nothing.
import 'reflect-metadata';
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { ApiModule } from '../../dist/apps/api/src/api.module.js';
import { openApiOf } from '../../dist/apps/api/src/openapi.js';
import { generatedFiles } from './generate.mjs';

const unusedConfig = { limits: {}, vaultKeys: [randomBytes(32)] };
const app = await NestFactory.create(ApiModule.with(unusedConfig), new FastifyAdapter(), {
  preview: true,
  logger: ['error'],
});
for (const [path, text] of Object.entries(await generatedFiles(openApiOf(app)))) writeFileSync(path, text);
