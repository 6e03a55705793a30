import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { projectRoot } from '@nx-impact/testing/repository';
import { commands } from './registry';

/** Every command by its full name, in a program that only parses. */
function declare() {
  const program = new Command('nx-impact').exitOverride();
  for (const register of commands) register(program);
  const nested = program.commands.flatMap(({ commands }) => commands);
  const all = [...program.commands, ...nested];
  for (const command of all) if (command.commands.length === 0) command.action(() => {});
  const nameOf = (command: Command) =>
    nested.includes(command) ? `${command.parent!.name()} ${command.name()}` : command.name();
  return { program, byName: new Map(all.map((command) => [nameOf(command), command])) };
}

test.each([...declare().byName.keys()])(
  'the help of %s has a description, and an example that parses',
  (name) => {
    const { program, byName } = declare();
    let help = '';
    const command = byName.get(name)!.configureOutput({ writeOut: (text) => (help += text) });
    command.outputHelp();
    const example = /Example:\n {2}nx-impact (.*)/.exec(help)?.[1] ?? '';
    expect(command.description()).not.toBe('');
    expect(example.slice(0, name.length)).toBe(name);
    expect(() => program.parse(example.split(' '), { from: 'user' })).not.toThrow();
  },
);

test('the reference lists every command with exactly its flags', () => {
  const reference = readFileSync(join(projectRoot, 'docs/commands.md'), 'utf8').replaceAll(
    'The range,',
    '--base --head --files --uncommitted --untracked',
  );
  const rows = Array.from(reference.matchAll(/^\| \[`([a-z -]+)`\].*/gm));
  const documented = rows.map(([row, name]) => [name, (row.match(/--[a-z][a-z-]+/g) ?? []).sort()]);
  const declared = [...declare().byName]
    .filter(([, command]) => command.commands.length === 0)
    .map(([name, { options }]) => [
      name,
      options
        .filter(({ hidden }) => !hidden)
        .map(({ long }) => long)
        .sort(),
    ]);

  expect(Object.fromEntries(documented)).toEqual(Object.fromEntries(declared));
});
