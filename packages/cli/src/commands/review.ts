import type { Command } from 'commander';
import type { ReportFlags } from '../review/publish';
import type { ReviewFlags } from '../review/review';
import { withExample, withRevisions, withTargets } from './flags';
import { withReports } from './report-flags';
import { budgetOption } from './verify';

export function registerReview(program: Command): void {
  const command = program
    .command('review')
    .description("report a change's verdict, impact and selected tests");
  withReports(withTargets(withRevisions(command)))
    .option('--verify', 'also compare the old and the new version of each changed function')
    .addOption(budgetOption());
  withExample(command, 'review --format github --write markdown=tmp/review.md').action(
    async (flags: ReviewFlags & ReportFlags) => {
      const { reviewChange } = await import('../review/review');
      const { publish } = await import('../review/publish');
      await publish(await reviewChange(process.cwd(), flags), flags);
    },
  );
}
