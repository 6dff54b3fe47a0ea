import { Controller, Get } from '@nestjs/common';
import { ApiOkResponse, ApiProperty } from '@nestjs/swagger';
import { type JsonObject, recipeJsonSchema } from '#recipes';
import { Readiness } from '#services/process/readiness';
import { ANY_OBJECT } from './http/listing.dto.js';
import { Route } from './http/route-rules.js';

class RunningDto {
  @ApiProperty({ enum: ['ok'] }) status!: 'ok';
}

class ReadyDto {
  @ApiProperty({ enum: ['ready'] }) status!: 'ready';
}

/** What the service says about itself. */
@Controller()
export class ServiceController {
  constructor(private readonly readiness: Readiness) {}

  @Get('healthz')
  @Route('Whether the API runs', { needs: 'nothing' })
  @ApiOkResponse({ type: RunningDto, description: 'It runs, and serves calls.' })
  health(): RunningDto {
    return { status: 'ok' };
  }

  @Get('readyz')
  @Route('Whether builds can be served too', { needs: 'nothing' })
  @ApiOkResponse({ type: ReadyDto, description: 'Postgres and Temporal answer, and a worker has asked for builds.' })
  async ready(): Promise<ReadyDto> {
    await this.readiness.assertReady();
    return { status: 'ready' };
  }

  @Get('v1/schemas/recipe')
  @Route("The recipe language's JSON Schema", { needs: 'droplets' })
  @ApiOkResponse({ schema: ANY_OBJECT })
  recipeSchema(): JsonObject {
    return recipeJsonSchema();
  }
}
