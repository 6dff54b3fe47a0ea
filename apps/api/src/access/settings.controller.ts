import { Body, Controller, Get, Patch } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import type { Caller } from '#services/domain/policy';
import { AccessService } from '#services/accounts/access.service';
import { CurrentCaller, Route } from '../http/route-rules.js';
import { SettingsChangesDto, SettingsDto } from './access.dto.js';

@Controller('v1/settings')
export class SettingsController {
  constructor(private readonly access: AccessService) {}

  @Get()
  @Route('Read the settings', { needs: 'member' })
  @ApiOkResponse({ type: SettingsDto })
  read(): Promise<SettingsDto> {
    return this.access.readSettings();
  }

  @Patch()
  @Route('Change settings', { needs: 'admin' })
  @ApiOkResponse({ type: SettingsDto })
  change(@CurrentCaller() caller: Caller, @Body() changes: SettingsChangesDto): Promise<SettingsDto> {
    return this.access.changeSettings(caller, changes);
  }
}
