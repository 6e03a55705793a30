import { parseSync } from 'oxc-parser';
import type { Comment, ParserOptions, Program } from 'oxc-parser';
import { countBelow } from '../../../model/sorted';
import { COMPONENT_EXTENSIONS } from '../extensions';

export interface Source {
  readonly program: Program;
  readonly comments: readonly Comment[];
  /** Errors that the parser recovered from. Some are legal in a script or a `.d.ts`, and others fail a compiler. */
  readonly complaints: readonly string[];
  readonly typeScript: boolean;
  /** For a Vue or Svelte component: the ranges of the scripts that run for each instance. */
  readonly instanceScripts?: readonly (readonly [start: number, end: number])[];
  /** Lines count from 1, and columns from 0. */
  locate(offset: number): [line: number, column: number];
}

// oxc's raw transfer is not used: it takes at most a sixth off parsing, and reserves gigabytes of address space.
const OPTIONS: ParserOptions = { preserveParens: false, astType: 'ts', showSemanticErrors: true };
const SCRIPT = /<!--[\s\S]*?-->|(<script\b(?:"[^"]*"|'[^']*'|[^"'>])*>)(?<!\/>)([\s\S]*?)<\/script\s*>/g;

/** Throws on a syntax error. A component is parsed as its scripts, with every offset kept. */
export function parse(extension: string, text: string): Source {
  const component = COMPONENT_EXTENSIONS.includes(extension) ? scriptsOf(extension, text) : undefined;
  const lang =
    component?.lang ?? (/^\.[cm]?ts$/.test(extension) ? 'ts' : extension === '.tsx' ? 'tsx' : 'jsx');
  const parseAs = (sourceType: ParserOptions['sourceType']): ReturnType<typeof parseSync> =>
    parseSync('file', component?.code ?? text, { lang, sourceType, ...OPTIONS });
  const locate = locator(text);
  const asModule = parseAs('module');
  const asScript = asModule.errors.length > 0 ? parseAs('commonjs') : undefined;
  const { program, comments, errors } = asScript?.errors.length === 0 ? asScript : asModule;
  const [error] = errors;
  if (error && program.body.length === 0) {
    throw new Error(`syntax error on line ${locate(error.labels[0]?.start ?? 0)[0]}: ${error.message}`);
  }
  return {
    program,
    comments,
    complaints: asModule.errors.map(({ message }) => message),
    typeScript: lang !== 'jsx',
    instanceScripts: component?.instanceScripts,
    locate,
  };
}

interface Scripts {
  readonly code: string;
  readonly lang: 'ts' | 'tsx' | 'jsx';
  readonly instanceScripts: [number, number][];
}

function scriptsOf(extension: string, text: string): Scripts {
  const instanceScripts: [number, number][] = [];
  let lang: Scripts['lang'] = 'jsx';
  let code = '';
  for (const { 1: tag, 2: script = '', index } of text.matchAll(SCRIPT)) {
    if (!tag || /\btype=["'][^"']*json/.test(tag)) continue;
    const start = index + tag.length;
    code += `${code && '\n;'}`.padEnd(start - code.length) + script;
    lang = (/\blang=["']?(tsx?)\b/.exec(tag)?.[1] as Scripts['lang'] | undefined) ?? lang;
    const perInstance = extension === '.vue' ? /\ssetup\b/.test(tag) : !/\bmodule\b/.test(tag);
    if (perInstance) instanceScripts.push([start, start + script.length]);
  }
  return { code, lang, instanceScripts };
}

function locator(text: string): Source['locate'] {
  const starts = [0];
  for (let index = text.indexOf('\n'); index >= 0; index = text.indexOf('\n', index + 1))
    starts.push(index + 1);
  return (offset) => {
    const line = countBelow(starts, offset + 1);
    return [line, offset - (starts[line - 1] ?? 0)];
  };
}
