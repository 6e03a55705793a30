import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { projectRoot } from './repository';

// The published schemas allow for later fields. Here, a field that they do not name is a fault.
const closed = (_key: string, value: { type?: unknown } | null) =>
  value?.type === 'object' ? { additionalProperties: false, ...value } : value;
const ajv = new Ajv({ allErrors: true });
const folder = join(projectRoot, 'schemas/output');
for (const file of readdirSync(folder)) {
  ajv.addSchema(JSON.parse(readFileSync(join(folder, file), 'utf8'), closed), file);
}

/** What keeps a command's output from following its published schema. */
export function schemaErrors(name: string, output: unknown) {
  return ajv.validate(`${name}.json`, output) ? [] : ajv.errors;
}
