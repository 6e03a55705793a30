export const ENTRY = 'nx-impact/playwright';

/** Marks a config as wired. Playwright keeps the keys that start with `@` in the config that it resolves. */
export const WIRED_KEY = '@nx-impact';
