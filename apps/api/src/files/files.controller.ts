import { Readable } from 'node:stream';
import { Controller, Delete, Get, HttpCode, Param, Post, Query, Req, Res } from '@nestjs/common';
import { ApiBody, ApiConsumes, ApiCreatedResponse, ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import { create as dispositionOf } from 'content-disposition';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { type Caller, ownerOf } from '#services/domain/policy';
import { Files, urlOfFile } from '#services/files/files';
import { CurrentCaller, Route } from '../http/route-rules.js';
import { FileDto, NewFileQuery } from './files.dto.js';

const BYTES = { schema: { type: 'string', format: 'binary' } };

/** A site's file shares the dashboard's origin, so no browser may show or run it. */
const NEVER_A_PAGE = {
  'content-security-policy': "sandbox; default-src 'none'",
  'x-content-type-options': 'nosniff',
  'cross-origin-resource-policy': 'same-origin',
  'cache-control': 'no-store',
};
const MAY_RUN = /html|[/+]xml$|script|xsl|^multipart\//;

@Controller('v1/files')
export class FilesController {
  constructor(private readonly files: Files) {}

  @Get(':id')
  @Route("Read a file's bytes", { needs: 'droplets', takesOAuthToken: true })
  @ApiOkResponse({ description: 'The bytes.', content: { '*/*': BYTES } })
  async read(@CurrentCaller() caller: Caller, @Param('id') id: string, @Res() reply: FastifyReply): Promise<void> {
    const file = await this.files.open(caller, urlOfFile(id));
    reply.headers({
      ...NEVER_A_PAGE,
      'content-type': MAY_RUN.test(file.mediaType) ? 'application/octet-stream' : file.mediaType,
      'content-length': file.size,
      'content-disposition': dispositionOf(file.name),
    });
    await reply.send(Readable.from(file.read(), { objectMode: false }));
  }

  @Post()
  @Route('Store a file for an upload tool', {
    needs: 'droplets',
    streamsBody: true,
    takesOAuthToken: true,
  })
  @ApiConsumes('application/octet-stream')
  @ApiBody(BYTES)
  @ApiCreatedResponse({ type: FileDto })
  add(@CurrentCaller() caller: Caller, @Query() head: NewFileQuery, @Req() { raw }: FastifyRequest): Promise<FileDto> {
    // A refusal must still reach the sender.
    return this.files.keep({ ...ownerOf(caller), isPrivate: false }, head, raw.iterator({ destroyOnReturn: false }));
  }

  @Delete(':id')
  @HttpCode(204)
  @Route('Delete a file before it expires', { needs: 'droplets' })
  @ApiNoContentResponse()
  remove(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.files.remove(caller, urlOfFile(id));
  }
}
