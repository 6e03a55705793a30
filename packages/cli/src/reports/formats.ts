import type { Review } from './review';

/** Each format loads only when it is asked for. */
export const formats = {
  terminal: async () => (await import('./terminal')).terminalReport,
  json: async () => (await import('./json')).jsonReport,
  markdown: async () => (await import('./markdown')).markdownReport,
  sarif: async () => (await import('./sarif')).sarifReport,
  github: async () => (await import('./github')).githubReport,
  gitlab: async () => (await import('./gitlab')).gitlabReport,
} satisfies Record<string, () => Promise<(review: Review) => string>>;

export type Format = keyof typeof formats;
