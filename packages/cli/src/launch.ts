#!/usr/bin/env node
import { runCompiled } from '@nx-impact/core/cache';

runCompiled('cli-main', /^[a-z]{1,12}$/.exec(process.argv[2] ?? '')?.[0] ?? 'help');
