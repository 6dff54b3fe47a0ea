import { Body, Controller, Delete, Get, HttpCode, Param, Patch, Post, Query } from '@nestjs/common';
import { ApiCreatedResponse, ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import type { Caller } from '#services/domain/policy';
import type { Listing } from '#services/database/listing';
import { Actions } from '#services/store/actions';
import { Installer } from '#services/store/installer';
import { Store } from '#services/store/store';
import { ApiListing } from '../http/listing.dto.js';
import { CurrentCaller, HangUp, Route } from '../http/route-rules.js';
import {
  ActionAnswerDto,
  ChangeDropletDto,
  DropletDto,
  DropletFileDto,
  InstallDto,
  RunActionDto,
  SearchDto,
} from './store.dto.js';

@Controller('v1')
export class StoreController {
  constructor(
    private readonly store: Store,
    private readonly installer: Installer,
    private readonly actions: Actions,
  ) {}

  @Get('store')
  @Route('Search the Store: droplets that are installed or can be', { needs: 'droplets' })
  @ApiListing(DropletDto)
  async search(@CurrentCaller() caller: Caller, @Query() { query }: SearchDto): Promise<Listing<DropletDto>> {
    return { items: await this.store.search(caller, query) };
  }

  @Get('droplets')
  @Route('List the installed droplets, on or off', { needs: 'droplets' })
  @ApiListing(DropletDto)
  list(@CurrentCaller() caller: Caller): Listing<DropletDto> {
    return { items: this.store.installed(caller) };
  }

  @Post('droplets')
  @Route('Install a droplet from a folder or an exported file', { needs: 'admin', hasLargeBody: true })
  @ApiCreatedResponse({ type: DropletDto })
  async install(@CurrentCaller() caller: Caller, @Body() body: InstallDto): Promise<DropletDto> {
    return this.store.whenStarted(caller, await this.installer.install(caller, body));
  }

  @Get('droplets/:id')
  @Route('Read a droplet', { needs: 'droplets' })
  @ApiOkResponse({ type: DropletDto })
  get(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<DropletDto> {
    return this.store.get(caller, id);
  }

  @Patch('droplets/:id')
  @Route('Switch a droplet on or off, or set its rules', { needs: 'droplets' })
  @ApiOkResponse({ type: DropletDto })
  switch(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() changes: ChangeDropletDto,
  ): Promise<DropletDto> {
    return this.store.change(caller, id, changes);
  }

  @Delete('droplets/:id')
  @HttpCode(204)
  @Route('Uninstall a droplet, with its tools and its storage', { needs: 'admin' })
  @ApiNoContentResponse()
  uninstall(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.installer.uninstall(caller, id);
  }

  @Get('droplets/:id/export')
  @Route("Export a site's droplet as a file", { needs: 'admin' })
  @ApiOkResponse({ type: DropletFileDto })
  export(@Param('id') id: string): DropletFileDto {
    return this.installer.export(id);
  }

  @Post('droplets/:id/actions')
  @HttpCode(200)
  @Route("Run a droplet's action", { needs: 'droplets' })
  @ApiOkResponse({ type: ActionAnswerDto })
  runAction(
    @CurrentCaller() caller: Caller,
    @Param('id') droplet: string,
    @Body() { title }: RunActionDto,
    @HangUp() signal: AbortSignal,
  ): Promise<ActionAnswerDto> {
    return this.actions.run(caller, { droplet, title }, { signal });
  }
}
