import type { ParseError } from 'jsonc-parser';

/** JSON with comments and trailing commas. It gives what it can of a text that has `errors`. */
export function parseJsonc(text: string, errors: ParseError[] = []): unknown {
  try {
    // Most such files are plain JSON, which the engine parses twenty times as fast.
    return JSON.parse(text);
  } catch {
    const jsonc: typeof import('jsonc-parser') = require('jsonc-parser');
    return jsonc.parse(text, errors, { allowTrailingComma: true });
  }
}
