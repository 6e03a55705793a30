import type { Alias } from '../../../model/resolution';

export interface PackageRequest {
  readonly name: string;
  /** `.` or `./sub/path`. */
  readonly subpath: string;
}

export function isRelative(specifier: string): boolean {
  return /^\.\.?(?:\/|$)/.test(specifier);
}

export function withoutQuery(specifier: string): string {
  const start = specifier.indexOf('?');
  return start < 0 ? specifier : specifier.slice(0, start);
}

/** Undefined when no package could have the name, as for `@/app`, `~icons/home` and `virtual:routes`. A generated one may start with a dot. */
export function packageRequest(specifier: string): PackageRequest | undefined {
  const [, name, rest = ''] = /^((?:@[\w.~-]+\/[\w.~-]|\.?[a-z\d_-])[\w.~-]*)(\/.*)?$/i.exec(specifier) ?? [];
  return name === undefined ? undefined : { name, subpath: `.${rest}` };
}

/** The installed package that holds a path. */
export function packageHolding(path: string): string | undefined {
  const start = `/${path}`.lastIndexOf('/node_modules/');
  const inner = path.slice(start + 'node_modules/'.length);
  // A folder such as `.cache` holds generated files, and no package.
  return start < 0 || inner.startsWith('.') ? undefined : packageRequest(inner)?.name;
}

/** Gives the replacements from the first alias that matches a specifier. */
export function aliasMatcher(aliases: readonly Alias[]): (specifier: string) => string[] | undefined {
  const compiled = aliases.map((alias) => ({ ...alias, expression: new RegExp(alias.pattern, alias.flags) }));
  return (specifier) => {
    for (const { expression, replacements, replaces } of compiled) {
      expression.lastIndex = 0;
      const match = expression.exec(specifier);
      if (!match) continue;
      expression.lastIndex = 0;
      return replacements.map((replacement) =>
        replaces === 'match'
          ? specifier.replace(expression, replacement)
          : replacement.replace(/\$(\d+)/g, (_, group: string) => match[Number(group)] ?? ''),
      );
    }
    return undefined;
  };
}
