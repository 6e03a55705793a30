// The `runnerConfig` that `init` gives to a target of Angular's unit-test builder that has none.
import { nxImpact } from 'nx-impact/vitest';

// By default the builder lets test files share their modules, so that leaving one out could change what another does.
export default { plugins: [nxImpact()], test: { isolate: true } };
