import type { Frame } from '../../model/language';
import { pathsIn } from '../trace-paths';

const FRAME = /\bat (?:\S*\/)?((?:\w+\.)*)[\w$]+\.[\w$<>]+\((\w+\.java):(\d+)\)/;

/** A frame names no folder, but its package does. */
export function frames(trace: string): Frame[] {
  return trace.split('\n').flatMap((text): Frame[] => {
    const [, namespace = '', file, line] = FRAME.exec(text) ?? [];
    return file
      ? [{ path: namespace.replaceAll('.', '/') + file, line: Number(line) }]
      : pathsIn(text, ['.java']);
  });
}
