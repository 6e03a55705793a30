import { Unsupported } from './unsupported';

/** A runner's settings, grouped by what each means for a selection. The names in a group are separated by spaces. */
export type SettingsTable = Readonly<Record<string, string>>;

/** Any setting may name a module or a file, so a target is not narrowed while it has one that is not accounted for. */
export function refuseUnknownSettings(owner: string, settings: object, table: SettingsTable): void {
  const known = new Set(Object.values(table).flatMap((names) => names.trim().split(/\s+/)));
  for (const [name, value] of Object.entries(settings)) {
    if (value === undefined || value === null || known.has(name)) continue;
    const remedy = 'remove it, or upgrade nx-impact';
    throw new Unsupported(`The ${owner} setting "${name}" is unknown, and may name code to load: ${remedy}.`);
  }
}

/** Every string in a value that is made of lists and plain objects. */
export function stringsIn(value: unknown, seen = new Set<unknown>()): string[] {
  if (typeof value === 'string') return [value];
  if (typeof value !== 'object' || value === null || seen.has(value)) return [];
  seen.add(value);
  const isPlain = Array.isArray(value) || [Object.prototype, null].includes(Object.getPrototypeOf(value));
  return isPlain ? Object.values(value).flatMap((inner) => stringsIn(inner, seen)) : [];
}
