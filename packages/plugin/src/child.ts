// The entry of the process that does the plugin's heavy work, where a crash cannot take Nx down.
import { serve } from '@nx-impact/core/child';
import type { Jobs } from './ask-child';

const jobs: Jobs = {
  plan: async (request) => (await import('./tasks/make-plan')).makePlan(request),
  seal: async (request) => (await import('./records/seal')).seal(request),
  variables: async (request) => (await import('./tasks/shell-variables')).variablesToRecord(request),
  dependencies: async (request) => (await import('./dependencies/missing')).missingDependencies(request),
  inferredInputs: async (request) => (await import('./copied-inputs/inferred')).inferredInputs(request),
  overlooked: async (request) => (await import('./doctor/overlooked')).adviceOnOverlooked(request),
};

serve<{ job: keyof Jobs; request: never }, unknown>(({ job, request }) => jobs[job](request));
