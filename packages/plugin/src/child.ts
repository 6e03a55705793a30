// The entry of the process that does the plugin's heavy work, where a crash cannot take Nx down.
import { messageOf } from '@nx-impact/core/model/error';
import type { Jobs } from './ask-child';

const jobs: Jobs = {
  plan: async (request) => (await import('./tasks/make-plan')).makePlan(request),
  dependencies: async (request) => (await import('./dependencies/missing')).missingDependencies(request),
};

// A parent that was killed must not leave this process behind.
process.on('disconnect', () => process.exit());
process.once('message', ({ job, request }: { job: keyof Jobs; request: never }) => {
  void jobs[job](request)
    .then(
      (answer) => ({ answer }),
      (error: unknown) => ({ error: messageOf(error) }),
    )
    .then((message) => process.send!(message, () => process.exit()));
});
