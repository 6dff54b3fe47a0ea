import { Body, Controller, Delete, Get, HttpCode, Param, Patch, Post } from '@nestjs/common';
import { ApiAcceptedResponse, ApiCreatedResponse, ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import type { Caller } from '#services/domain/policy';
import type { Listing } from '#services/database/listing';
import { LoginsService } from '#services/logins/logins.service';
import { ApiListing } from '../http/listing.dto.js';
import { CurrentCaller, Route } from '../http/route-rules.js';
import { JobDto, jobDto } from '../jobs/jobs.dto.js';
import { LoginChangesDto, LoginDto, loginDto, NewLoginDto } from './logins.dto.js';

@Controller('v1/logins')
export class LoginsController {
  constructor(private readonly logins: LoginsService) {}

  @Post()
  @Route('Put a login in the vault', { needs: 'member' })
  @ApiCreatedResponse({ type: LoginDto })
  async add(@CurrentCaller() caller: Caller, @Body() login: NewLoginDto): Promise<LoginDto> {
    return loginDto(await this.logins.add(caller, login));
  }

  @Get()
  @Route('List logins, without their secrets', { needs: 'member' })
  @ApiListing(LoginDto)
  async list(@CurrentCaller() caller: Caller): Promise<Listing<LoginDto>> {
    return { items: (await this.logins.list(caller)).map(loginDto) };
  }

  @Get(':id')
  @Route("Read a login's status", { needs: 'member' })
  @ApiOkResponse({ type: LoginDto })
  async get(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<LoginDto> {
    return loginDto(await this.logins.get(caller, id));
  }

  @Patch(':id')
  @Route("Replace a login's password, TOTP secret or session", { needs: 'member' })
  @ApiOkResponse({ type: LoginDto })
  async replace(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() changes: LoginChangesDto,
  ): Promise<LoginDto> {
    return loginDto(await this.logins.replace(caller, id, changes));
  }

  @Post(':id/confirm')
  @HttpCode(200)
  @Route('Confirm a login that a restore has paused', { needs: 'member' })
  @ApiOkResponse({ type: LoginDto })
  async confirm(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<LoginDto> {
    return loginDto(await this.logins.confirm(caller, id));
  }

  @Post(':id/sign-in')
  @HttpCode(202)
  @Route('Sign in now, also if the login has stopped', { needs: 'member' })
  @ApiAcceptedResponse({ type: JobDto })
  async signIn(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<JobDto> {
    return jobDto(await this.logins.signIn(caller, id));
  }

  @Delete(':id')
  @HttpCode(204)
  @Route('Delete a login with its session', { needs: 'member' })
  @ApiNoContentResponse()
  remove(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.logins.remove(caller, id);
  }
}
