// The build's OpenAPI document. It needs no stack: in preview, Nest reads the routes and starts nothing.
import 'reflect-metadata';
import { randomBytes } from 'node:crypto';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { ApiModule } from '../../dist/apps/api/src/api.module.js';
import { openApiOf } from '../../dist/apps/api/src/openapi.js';

const unusedConfig = { limits: {}, vaultKeys: [randomBytes(32)] };
const app = await NestFactory.create(ApiModule.with(unusedConfig), new FastifyAdapter(), {
  preview: true,
  logger: ['error'],
});

export const document = openApiOf(app);
