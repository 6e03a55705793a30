// Names come from users' code, which in a pull request is a stranger's. These keep them as text.

/** Control characters, line separators, and the marks that reorder text. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Runners of CI logs obey `##[command]` anywhere in a line. The escape is also valid within a JSON string. */
function withoutLogCommands(text: string): string {
  return text.replaceAll('##[', `##${escaped('[')}`);
}

/** One line that neither a terminal nor a CI runner acts on. GitHub obeys `::command` at the start of a line. */
export function inertLine(text: string): string {
  return withoutLogCommands(text.replace(UNPRINTABLE, escaped)).replace(/^(\s*):(?=:)/, `$1${escaped(':')}`);
}

export function inertJson(value: unknown): string {
  return withoutLogCommands(JSON.stringify(value, null, 2));
}

/** A Markdown code span. Within one, code hosts apply no markup, link, mention or emoji. */
export function code(text: string): string {
  const line = inertLine(text);
  const longest = (line.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length), 0);
  const fence = '`'.repeat(longest + 1);
  const padding = longest > 0 ? ' ' : '';
  return `${fence}${padding}${line}${padding}${fence}`;
}

const PLAIN_WORD = /^\(?(?:[\p{L}\p{N}]+|\d+\.\d+|→)$/u;

/** A sentence as Markdown: every word that is more than letters and digits becomes a code span. */
export function prose(sentence: string): string {
  const words = sentence.split(/\s+/).filter(Boolean);
  return words
    .map((word) => {
      const [, body = '', punctuation = ''] = /^(.+?)([.,:;)]{0,2})$/s.exec(word)!;
      return PLAIN_WORD.test(body) ? word : code(body) + punctuation;
    })
    .join(' ');
}
