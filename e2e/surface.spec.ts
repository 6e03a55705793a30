// What users can depend on. A line may be added to the snapshot; removing or changing one breaks them.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { z } from 'zod';
import { commands } from '@nx-impact/cli/commands/registry';
import { optionsSchema } from '@nx-impact/plugin/workspace/options';
import { projectRoot } from '@nx-impact/testing/repository';

interface Schema {
  readonly properties?: Record<string, Schema>;
  readonly items?: Schema;
  readonly anyOf?: readonly Schema[];
}

const readJson = (path: string) => JSON.parse(readFileSync(join(projectRoot, path), 'utf8'));

function propertyPaths({ properties = {}, items, anyOf = [] }: Schema, prefix = ''): string[] {
  const own = Object.entries(properties).flatMap(([name, child]) => {
    const nested = propertyPaths(child, `${prefix}${name}.`);
    return nested.length > 0 ? nested : [prefix + name];
  });
  return [...own, ...[items ?? [], anyOf].flat().flatMap((inner) => propertyPaths(inner, prefix))];
}

function allCommands(): Command[] {
  const program = new Command('nx-impact');
  for (const register of commands) register(program);
  return program.commands.flatMap((command) => [command, ...command.commands]);
}

test('the entries, and the names that an ES module can import from each', () => {
  const entries = Object.keys(readJson('package.json').exports);
  const script = `for (const entry of process.argv.slice(1)) {
    const exported = await import('nx-impact' + entry.slice(1));
    const names = Object.keys(exported).filter((name) => exported[name] !== undefined);
    console.log(entry + ':', names.filter((name) => !/^(default|module.exports|__esModule)$/.test(name)).join(' '));
  }`;
  const args = [
    '--input-type=module',
    '--eval',
    script,
    ...entries.filter((entry) => !entry.endsWith('.json')),
  ];
  const names = execFileSync(process.execPath, args, { cwd: projectRoot, encoding: 'utf8' });
  expect({ entries, names: names.trim().split('\n') }).toMatchSnapshot();
});

test('the commands, with their arguments and flags', () => {
  const usages = allCommands().map((command) => {
    const parent = command.parent?.parent ? [command.parent.name()] : [];
    const args = command.registeredArguments.map((arg) =>
      arg.required ? `<${arg.name()}>` : `[${arg.name()}]`,
    );
    const flags = command.options.flatMap(({ short, long }) => [short ?? [], long ?? []].flat());
    return [...parent, command.name(), ...args, ...flags.sort()].join(' ');
  });
  expect(usages.sort()).toMatchSnapshot();
});

test('the help of every command has an example', () => {
  const lacking = allCommands().filter((command) => {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    return !help.includes('Example:\n  nx-impact ');
  });
  expect(lacking.map((command) => command.name())).toEqual([]);
});

test.each(['executors', 'generators'])('the %s, with their options', (kind) => {
  const declared = Object.entries<{ schema: string }>(readJson(`${kind}.json`)[kind]);
  expect(
    declared.map(([name, { schema }]) => [name, ...propertyPaths(readJson(schema))].join(' ')),
  ).toMatchSnapshot();
});

test("the plugin's options", () => {
  expect(propertyPaths(z.toJSONSchema(optionsSchema, { io: 'input' }) as Schema).sort()).toMatchSnapshot();
});
