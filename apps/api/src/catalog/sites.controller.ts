import { Controller, Get, Param } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { SiteRepository } from '#services/catalog/site.repository';
import { ServiceError } from '#services/errors';
import type { Listing } from '#services/listing';
import { ApiListing } from '../http/listing.dto.js';
import { Route } from '../http/route-rules.js';
import { SiteDto } from './catalog.dto.js';

@Controller('v1/sites')
export class SitesController {
  constructor(private readonly sites: SiteRepository) {}

  @Get()
  @Route('List sites', { needs: 'operator' })
  @ApiListing(SiteDto)
  async list(): Promise<Listing<SiteDto>> {
    return { items: await this.sites.all() };
  }

  @Get(':id')
  @Route('Read a site', { needs: 'operator' })
  @ApiOkResponse({ type: SiteDto })
  async get(@Param('id') id: string): Promise<SiteDto> {
    const site = await this.sites.find(id);
    if (!site) throw new ServiceError('not_found', `There is no site with the id "${id}".`);
    return site;
  }
}
