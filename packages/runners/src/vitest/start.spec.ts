import type { ProbeRequest } from '../probe/protocol';
import type { VitestNode } from './api';
import { startVitest } from './start';

test('arguments for a Vitest that exports no parser, as 1.0 does not, are refused with the remedy', () => {
  const request = { start: { args: ['run', '--globals'] } } as unknown as ProbeRequest;
  return expect(startVitest({} as VitestNode, request)).rejects.toThrow('use 1.6 or later');
});
