// Lets `npm test` and `npm run demo` work on a fresh clone.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules')) {
  execFileSync(process.execPath, [process.env.npm_execpath, 'ci'], { stdio: 'inherit' });
}
