import { Module } from '@nestjs/common';
import { Agreements } from '#services/folder/agreements';
import { FolderService } from '#services/folder/folder.service';
import { Holdings } from '#services/folder/holdings';
import { Planner } from '#services/folder/planner';
import { Publisher } from '#services/folder/publisher';
import { Trials } from '#services/folder/trials';
import { ServingModule } from '#services/serving.module';
import { WatchesModule } from '../watches/watches.module.js';
import { FolderController } from './folder.controller.js';

@Module({
  imports: [ServingModule, WatchesModule],
  controllers: [FolderController],
  providers: [Agreements, FolderService, Holdings, Planner, Publisher, Trials],
})
export class FolderModule {}
