import { Body, Controller, Get, HttpCode, Param, Patch, Post, Put } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import type { Caller } from '#services/domain/policy';
import { Audit } from '#services/audit/audit';
import { difference } from '#services/audit/difference';
import { Catalog } from '#services/catalog/catalog';
import { Politeness } from '#services/tools/politeness';
import { type Site, SiteRepository } from '#services/catalog/site.repository';
import { ServiceError } from '#services/errors';
import type { Listing } from '#services/database/listing';
import { ApiListing } from '../http/listing.dto.js';
import { CurrentCaller, Route } from '../http/route-rules.js';
import { NewSiteDto, SiteLimitsDto, siteLimitsOf } from '../limits/limits.dto.js';
import { AllowSiteDto, SiteDto, siteDto } from './catalog.dto.js';

@Controller('v1/sites')
export class SitesController {
  constructor(
    private readonly sites: SiteRepository,
    private readonly catalog: Catalog,
    private readonly audit: Audit,
    private readonly politeness: Politeness,
  ) {}

  @Get()
  @Route('List sites', { needs: 'admin' })
  @ApiListing(SiteDto)
  async list(): Promise<Listing<SiteDto>> {
    return { items: (await this.sites.all()).map(siteDto) };
  }

  @Post()
  @HttpCode(200)
  @Route('Find a site by an address, or list it without allowing it', { needs: 'admin' })
  @ApiOkResponse({ type: SiteDto })
  async add(@Body() { url }: NewSiteDto): Promise<SiteDto> {
    return siteDto(await this.politeness.addSite(url));
  }

  @Get(':id')
  @Route('Read a site', { needs: 'admin' })
  @ApiOkResponse({ type: SiteDto })
  async get(@Param('id') id: string): Promise<SiteDto> {
    return siteDto(await this.find(id));
  }

  @Patch(':id')
  @Route('Allow a site on a private network, or take that back', { needs: 'admin' })
  @ApiOkResponse({ type: SiteDto })
  async allow(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() { isAllowed }: AllowSiteDto,
  ): Promise<SiteDto> {
    const site = await this.get(id);
    await this.sites.setAllowed(id, isAllowed);
    const change = difference(site, { isAllowed });
    await this.audit.record(caller, 'site.changed', { site: id, origin: site.origin, isAllowed, ...change });
    await this.catalog.refresh();
    return { ...site, isAllowed };
  }

  @Put(':id/limits')
  @Route("Replace a site's limits; what is left out has its default", { needs: 'admin' })
  @ApiOkResponse({ type: SiteDto })
  async limit(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() limits: SiteLimitsDto,
  ): Promise<SiteDto> {
    return siteDto(await this.politeness.limitSite(caller, await this.find(id), siteLimitsOf(limits)));
  }

  private async find(id: string): Promise<Site> {
    const site = await this.sites.find(id);
    if (!site) throw new ServiceError('not_found', `There is no site with the id "${id}".`);
    return site;
  }
}
