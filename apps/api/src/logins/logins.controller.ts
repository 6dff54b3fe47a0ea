import { Body, Controller, Delete, Get, HttpCode, Param, Patch, Post } from '@nestjs/common';
import { ApiAcceptedResponse, ApiCreatedResponse, ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import type { Listing } from '#services/listing';
import { LoginsService } from '#services/vault/logins.service';
import { ApiListing } from '../http/listing.dto.js';
import { Route } from '../http/route-rules.js';
import { JobDto, jobDto } from '../jobs/jobs.dto.js';
import { LoginChangesDto, LoginDto, NewLoginDto } from './logins.dto.js';

@Controller('v1/logins')
export class LoginsController {
  constructor(private readonly logins: LoginsService) {}

  @Post()
  @Route('Put a login in the vault', { needs: 'operator' })
  @ApiCreatedResponse({ type: LoginDto })
  add(@Body() login: NewLoginDto): Promise<LoginDto> {
    return this.logins.add(login);
  }

  @Get()
  @Route('List logins, without their secrets', { needs: 'operator' })
  @ApiListing(LoginDto)
  async list(): Promise<Listing<LoginDto>> {
    return { items: await this.logins.list() };
  }

  @Get(':id')
  @Route("Read a login's status", { needs: 'operator' })
  @ApiOkResponse({ type: LoginDto })
  get(@Param('id') id: string): Promise<LoginDto> {
    return this.logins.get(id);
  }

  @Patch(':id')
  @Route("Replace a login's password, TOTP secret or session", { needs: 'operator' })
  @ApiOkResponse({ type: LoginDto })
  replace(@Param('id') id: string, @Body() changes: LoginChangesDto): Promise<LoginDto> {
    return this.logins.replace(id, changes);
  }

  @Post(':id/confirm')
  @HttpCode(200)
  @Route('Confirm a login that a restore has paused', { needs: 'operator' })
  @ApiOkResponse({ type: LoginDto })
  confirm(@Param('id') id: string): Promise<LoginDto> {
    return this.logins.confirm(id);
  }

  @Post(':id/sign-in')
  @HttpCode(202)
  @Route('Sign in now, also if the login has stopped', { needs: 'operator' })
  @ApiAcceptedResponse({ type: JobDto })
  async signIn(@Param('id') id: string): Promise<JobDto> {
    return jobDto(await this.logins.signIn(id));
  }

  @Delete(':id')
  @HttpCode(204)
  @Route('Delete a login with its session', { needs: 'operator' })
  @ApiNoContentResponse()
  remove(@Param('id') id: string): Promise<void> {
    return this.logins.remove(id);
  }
}
