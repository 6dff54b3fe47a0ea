import { Module } from '@nestjs/common';
import { Consents } from '#services/oauth/consents';
import { OAuthClients } from '#services/oauth/oauth-clients';
import { TokenExchange } from '#services/oauth/token-exchange';
import { ServingModule } from '#services/serving.module';
import { ConsentsController } from './consents.controller.js';

/** How an MCP client gets a token from a person. `serveOAuth` adds the routes that need no key. */
@Module({
  imports: [ServingModule],
  controllers: [ConsentsController],
  providers: [Consents, OAuthClients, TokenExchange],
})
export class OAuthModule {}
