import type { Suite } from '../../../model/test-target';
import { describeCall } from './evaluation';
import { describeLoad } from './describe-load';
import { describeCheck, describeType } from './describe-types';
import { describeCode, describeExports, describeOpen, describeUnit, describeValue } from './describe-unit';
import { linkRun } from './links';
import type { Description, Subject } from './subject';
import type { View } from './view';

export function describe(view: View, suites: readonly Suite[], subject: Subject): Description {
  const { kind, file, name } = subject;
  const unit = name === undefined ? undefined : view.program.module(file)?.units.get(name);
  const absent: Description = { print: 'absent', links: [] };
  switch (kind) {
    case 'test': {
      const suite = suites[Number(name)];
      if (!suite) throw new Error(`${file} is described under suite ${name}, which does not exist.`);
      return describeTest(file, suite);
    }
    case 'load':
      return describeLoad(view, file);
    case 'entry':
      return { print: '', links: [{ to: { kind: 'load', file } }] };
    case 'exports':
      return describeExports(view, file);
    case 'unit':
      return unit ? describeUnit(view, subject, unit) : absent;
    case 'call':
      return unit ? describeCall(view, file, unit) : absent;
    case 'member': {
      const member = unit?.members?.find((each) => each.name === subject.member);
      return member ? describeCode(view, file, member) : absent;
    }
    case 'open':
      return unit ? describeOpen(view, subject, unit) : absent;
    case 'value':
      return unit ? describeValue(view, subject, unit) : absent;
    case 'check':
      return describeCheck(view, file);
    case 'type':
      return unit || name === undefined ? describeType(view, file, unit) : absent;
    case 'content':
      // The keys of data may be the names of methods.
      return { print: '', links: [], names: /\.(json|ya?ml|html)$/.test(file) ? ['*'] : undefined };
    case 'package':
    case 'generated':
    case 'unknown':
      return { print: '', links: [] };
  }
}

function describeTest(file: string, { setupFiles, toolModules }: Suite): Description {
  const description: Description = { print: '', links: [{ to: { kind: 'load', file } }] };
  for (const setup of setupFiles) {
    const note = `runs with the setup file ${setup}`;
    description.links.push(
      { to: { kind: 'load', file: setup }, note },
      { to: { kind: 'exports', file: setup }, note },
    );
  }
  for (const tool of toolModules) linkRun(description, tool, undefined, `runs under ${tool}`);
  return description;
}
