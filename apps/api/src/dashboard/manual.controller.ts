import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Controller, Get, Param } from '@nestjs/common';
import { ApiOkResponse, ApiProperty } from '@nestjs/swagger';
import { ServiceError } from '#services/errors';
import { packageFolder } from '#services/config/package-folder';
import { Route } from '../http/route-rules.js';

const FOLDER = join(packageFolder, 'docs');

class ManualPageDto {
  @ApiProperty() markdown!: string;
}

/** The pages of `docs/` that came with this installation, so that help needs no internet. */
@Controller('v1/docs')
export class ManualController {
  @Get(':page')
  @Route('Read a page of the manual', { needs: 'member' })
  @ApiOkResponse({ type: ManualPageDto })
  async get(@Param('page') page: string): Promise<ManualPageDto> {
    const file = (await readdir(FOLDER)).find((name) => name === `${page}.md`);
    if (!file) throw new ServiceError('not_found', 'The manual has no such page.');
    return { markdown: await readFile(join(FOLDER, file), 'utf8') };
  }
}
