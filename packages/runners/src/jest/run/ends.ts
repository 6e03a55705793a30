import type { Config } from '@jest/types';
import { reportOutcomes, wantsOutcomes } from '../../outcome/channel';
import { quietly, unobserved, type FileEnd } from '../../record';
import { Packer } from '../coverage/pack';
import type { Test, TestResult } from './jest-types';
import type { Run } from './prepare';
import { endOf } from './results';

/** How the files of a run ended, for its traces and for the command that planned it. */
export class Ends {
  readonly all: FileEnd[] = [];
  private readonly packer: Packer | undefined;

  constructor(
    private readonly run: Run,
    private readonly global: Config.GlobalConfig,
  ) {
    const session = global.collectCoverage ? run.recording?.session : undefined;
    this.packer = session && new Packer(session, global.coverageProvider);
  }

  /** No result means that the file could not run. */
  add(test: Test, result: TestResult | undefined): void {
    const task = this.run.tasks.find(({ tests }) =>
      tests.some(({ context }) => context === test.context),
    )?.name;
    if (!task) return;
    const end = endOf(test, result, this.global);
    const hasPassed = result && end.result === 'passed';
    const coverage = hasPassed ? unobserved(() => quietly(() => this.packer?.pack(result))) : undefined;
    this.all.push({ ...end, task, coverage });
  }

  report(): void {
    for (const { name, claim } of this.run.tasks) {
      if (!claim || !wantsOutcomes(claim)) continue;
      const own = this.all.filter(({ task }) => task === name);
      reportOutcomes(
        claim,
        own.map(({ path, result, milliseconds }) => ({ path, milliseconds, failed: result === 'failed' })),
      );
    }
  }
}
