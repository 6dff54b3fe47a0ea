import { type DynamicModule, Module } from '@nestjs/common';
import type { Config } from '#services/config';
import { CoreModule } from '#services/core.module';
import { StageRunner } from './stage-runner.js';

@Module({ providers: [StageRunner] })
export class WorkerModule {
  static with(config: Config): DynamicModule {
    return { module: WorkerModule, imports: [CoreModule.with(config)] };
  }
}
