import { Module } from '@nestjs/common';
import { Invitations } from '#services/accounts/invitations';
import { SignIns } from '#services/accounts/sign-ins';
import { FailingTools } from '#services/runs/failing-tools';
import { Statistics } from '#services/runs/statistics';
import { Dependents } from '#services/tools/dependents';
import { IdentityProvider } from '#services/oidc/identity-provider';
import { ProviderSignIns } from '#services/oidc/provider-sign-ins';
import { JobPictures } from '#services/pictures/job-pictures';
import { Pictures } from '#services/pictures/pictures';
import { ServingModule } from '#services/serving.module';
import { WatchesModule } from '../watches/watches.module.js';
import { InsightsController } from './insights.controller.js';
import { InvitationsController } from './invitations.controller.js';
import { ManualController } from './manual.controller.js';
import { PicturesController } from './pictures.controller.js';
import { ProviderController } from './provider.controller.js';
import { SignInController } from './sign-in.controller.js';
import { UpkeepController } from './upkeep.controller.js';

/** The routes that were made for the dashboard. Any other client may use them too. */
@Module({
  imports: [ServingModule, WatchesModule],
  controllers: [
    InsightsController,
    InvitationsController,
    ProviderController,
    ManualController,
    PicturesController,
    SignInController,
    UpkeepController,
  ],
  providers: [
    Dependents,
    FailingTools,
    IdentityProvider,
    Invitations,
    JobPictures,
    Pictures,
    ProviderSignIns,
    SignIns,
    Statistics,
  ],
})
export class DashboardModule {}
