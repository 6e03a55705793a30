import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { root } from './paths';

const PATH = String.raw`['"](?<path>(?:\.\.?/)+(?:[^'"]*/)?package\.json)['"]`;
const IMPORTS = [
  String.raw`\bimport\s+(?<name>\w+)\s+from\s*${PATH}`,
  String.raw`(?<!export\s+)\bconst\s+(?<name>\w+)\s*=\s*require\(${PATH}\)(?=\s*(?:;|\n\s*\w))`,
  String.raw`\brequire\(${PATH}\)\.(?<field>\w+)`,
].map((source) => new RegExp(source, 'g'));

/** The fields of each `package.json` that a config's scripts use, so that a version bump need not select its suite. */
export function usedManifestFields(files: readonly string[]): Record<string, string[]> {
  const scripts = [...new Set(files)].filter(
    (file) => /\.[cm]?[jt]s$/.test(file) && existsSync(join(root, file)),
  );
  return fieldsIn(scripts.map((file) => [file, readFileSync(join(root, file), 'utf8')]));
}

/** Empty unless every mention of a `package.json` is a plain import, and every use of that is `name.field`. */
export function fieldsIn(
  scripts: readonly (readonly [file: string, text: string])[],
): Record<string, string[]> {
  const fields: Record<string, string[]> = {};
  for (const [file, text] of scripts) {
    const imports = IMPORTS.flatMap((form) => [...text.matchAll(form)]);
    if (imports.length !== text.split(/package\.json|\/package['"]/).length - 1) return {};
    for (const { 0: statement, groups } of imports) {
      const { path, name, field } = groups!;
      const uses = name
        ? text.replace(statement, '').matchAll(new RegExp(String.raw`\b${name}\b(?:\.(\w+))?`, 'g'))
        : [];
      const used = field ? [field] : Array.from(uses, (use) => use[1]);
      if (!used.every((each) => each !== undefined && each !== 'default')) return {};
      const manifest = posix.join(posix.dirname(file), path!);
      fields[manifest] = [...new Set([...(fields[manifest] ?? []), ...(used as string[])])].sort();
    }
  }
  return fields;
}
