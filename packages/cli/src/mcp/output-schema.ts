import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { bundlePath } from '@nx-impact/core/model';

interface Schema {
  readonly required: readonly string[];
  readonly properties: Readonly<Record<string, object>>;
  readonly definitions?: Readonly<Record<string, object>>;
}

const truncated = {
  description: 'The lists and texts that were cut to keep the answer small. Without it, the answer is whole.',
  type: 'array',
  items: {
    type: 'object',
    properties: { path: { type: 'string' }, shown: { type: 'integer' }, total: { type: 'integer' } },
  },
};

/** The published schema of a command's JSON, without the `dropped` fields, and with no reference to another file. */
export function outputSchemaOf(command: string, dropped: readonly string[] = []): object {
  const { required, properties, definitions } = read(command);
  const kept = Object.entries(properties).filter(([name]) => !dropped.includes(name));
  // A map is iterated while it grows, so this follows references from one definition to the next.
  const needed = new Map<string, unknown>([['', kept]]);
  for (const schema of needed.values()) {
    for (const [, name = ''] of JSON.stringify(schema).matchAll(/"#\/\$defs\/(\w+)"/g))
      needed.set(name, definitions?.[name]);
  }
  needed.delete('');
  return {
    type: 'object',
    required: required.filter((name) => !dropped.includes(name)),
    properties: { ...Object.fromEntries(kept), truncated },
    $defs: Object.fromEntries(needed),
  };
}

/** Its definitions include those of every file that it refers to. */
function read(name: string): Schema {
  const text = readFileSync(join(dirname(bundlePath('cli')), '../schemas/output', `${name}.json`), 'utf8');
  const schema: Schema = JSON.parse(text.replace(/"([\w-]+\.json)?#\/definitions\//g, () => '"#/$defs/'));
  const others = new Set(Array.from(text.matchAll(/"([\w-]+)\.json#/g), ([, other = '']) => other));
  const borrowed = [...others].map((other) => read(other).definitions);
  return { ...schema, definitions: Object.assign({}, ...borrowed, schema.definitions) };
}
