import { Controller, Get, HttpCode, Post } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { ModelService } from '#services/questions/model.service';
import { HangUp, Route } from '../http/route-rules.js';
import { ModelDto } from './model.dto.js';

@Controller('v1/model')
export class ModelController {
  constructor(private readonly model: ModelService) {}

  @Get()
  @Route('Whether a model answers questions, and if not, why', { needs: 'builder' })
  @ApiOkResponse({ type: ModelDto })
  status(@HangUp() hangUp: AbortSignal): Promise<ModelDto> {
    return this.model.status(hangUp);
  }

  @Post('exam')
  @HttpCode(200)
  @Route('Have the model take its exam now', { needs: 'admin' })
  @ApiOkResponse({ type: ModelDto })
  examine(@HangUp() hangUp: AbortSignal): Promise<ModelDto> {
    return this.model.examine(hangUp);
  }
}
