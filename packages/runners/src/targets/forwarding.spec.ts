import { withConfiguration } from '@nx-impact/plugin/tasks/real-run';
import { sketchProject, sketchWorkspace } from '@nx-impact/testing/sketch';
import { wireConfigs } from '../wiring/edit-configs';
import { forwardingOf } from './forwarding';

const head = { root: '/nowhere', files: new Map(), read: () => undefined } as never;

function through(command: string, configuration?: string) {
  const unit = { options: { command: 'jest' }, configurations: { ci: {} } };
  const projects = [
    sketchProject('a', {
      test: command,
      unit,
      'test:unit': unit,
      again: 'nx unit b -c ci',
      loop: 'nx run a:test',
    }),
    sketchProject('b', { unit }),
  ];
  const workspace = withConfiguration(sketchWorkspace('', projects), configuration);
  const [project] = workspace.projects;
  const first = { id: { project: 'a', target: 'test' }, project, target: project.targets.test };
  return forwardingOf(first, workspace, head)?.through.map((task) =>
    Object.values(task).filter(Boolean).join(' '),
  );
}

test.each([
  ['nx run a:unit', ['a unit']],
  ['npx nx unit b --output-style=stream', ['b unit']],
  ['nx run a:unit:ci', ['a unit ci']],
  ['nx run a:test:unit', ['a test:unit']],
  ['nx run a:test:unit:ci', ['a test:unit ci']],
  ['nx run a:unit --configuration=ci', ['a unit ci']],
  ['nx run a:again', ['a again', 'b unit ci']],
])('%s starts %j', (command, tasks) => expect(through(command)).toEqual(tasks));

test('the configuration of the outer command does not reach the inner one', () =>
  expect(through('nx run a:unit', 'ci')).toEqual(['a unit']));

test.each([
  'nx run a:unit --testFile=x',
  'nx run a:unit && nx run b:unit',
  'nx run a:unit:unknown',
  'nx run a:missing',
  'nx run a:loop',
  'nx unit',
  'nx run-many -t unit',
  'TZ=UTC nx run a:unit',
  'nx run $PROJECT:unit',
])('%s is not followed', (command) => expect(through(command)).toBeUndefined());

test('init gives the selection to the targets that are narrowed with no config of their own', () => {
  const targets = {
    py: 'pytest',
    node: 'node --test',
    all: 'nx run a:node',
    other: 'nx run a:build',
    build: 'tsc',
  };
  const wired = wireConfigs([sketchProject('a', { ...targets, watch: 'node --test --watch' })], head).targets;
  expect(wired.map(({ target }) => target)).toEqual(['py', 'node', 'all']);
});
