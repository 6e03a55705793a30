import { runCompiled } from '@nx-impact/core/cache';

runCompiled('plugin-main', process.argv[2] ?? 'job');
