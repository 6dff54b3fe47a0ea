import { Body, Controller, HttpCode, Param, Post, Res } from '@nestjs/common';
import { ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { Caller } from '#services/domain/policy';
import { Catalog } from '#services/catalog/catalog';
import { JobPictures } from '#services/pictures/job-pictures';
import { Pictures } from '#services/pictures/pictures';
import { VersionsService } from '#services/versions/versions.service';
import { CurrentCaller, HangUp, Route } from '../http/route-rules.js';
import { CallPictureDto, JobPictureDto, PageOrderDto, PictureDto } from './pictures.dto.js';

/** A picture shows all that a login sees on a page, which is more than its tool gives. So no app gets one. */
@Controller('v1')
export class PicturesController {
  constructor(
    private readonly pictures: Pictures,
    private readonly catalog: Catalog,
    private readonly jobs: JobPictures,
    private readonly versions: VersionsService,
  ) {}

  @Post('pictures')
  @HttpCode(200)
  @Route('Take a picture of the page that a build would read', { needs: 'builder', hasLargeBody: true })
  @ApiOkResponse({ type: PictureDto })
  ofPage(
    @CurrentCaller() caller: Caller,
    @Body() body: PageOrderDto,
    @HangUp() hangUp: AbortSignal,
  ): Promise<PictureDto> {
    return this.pictures.ofPage(caller, body, hangUp);
  }

  @Post('tools/:name/picture')
  @HttpCode(200)
  @Route('Take a picture of the page that a call reads', { needs: 'builder' })
  @ApiOkResponse({ type: PictureDto })
  async ofCall(
    @CurrentCaller() caller: Caller,
    @Param('name') name: string,
    @Body() body: CallPictureDto,
    @HangUp() hangUp: AbortSignal,
  ): Promise<PictureDto> {
    const version = await this.versions.active(name);
    const loginId = this.catalog.loginFor(caller, this.catalog.getTool(name)) ?? version.loginId;
    return this.pictures.ofCall({ ...version, loginId }, body, hangUp);
  }

  @Post('jobs/:id/picture')
  @Route("Give the picture for a job's question or result, taking it if there is none yet", { needs: 'builder' })
  @ApiOkResponse({ type: JobPictureDto })
  @ApiNoContentResponse({ description: 'The job has nothing to show.' })
  async ofJob(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @HangUp() hangUp: AbortSignal,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<JobPictureDto | undefined> {
    const picture = await this.jobs.of(caller, id, hangUp);
    reply.status(picture ? 200 : 204);
    return picture;
  }
}
