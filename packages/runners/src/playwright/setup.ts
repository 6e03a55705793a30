// The entry that runs as the last global setup, to say that the user's own have ended.
import { bundlePath } from '@nx-impact/core/model';

export default function endSetup(): Promise<void> {
  // The run's state is in that bundle, so it is not bundled into this one.
  const run: typeof import('./run') = require(bundlePath('playwright-run'));
  return run.afterGlobalSetup();
}
