const quietMs = 1000;
const repaintMs = 100;

export interface Progress {
  advance(count: number): void;
  finish(): void;
}

/** One line that counts parsed files. It shows only on a terminal, and only once the wait is noticeable. */
export function startProgress(total: number): Progress {
  const stream = process.stderr;
  let done = 0;
  let due = Date.now() + quietMs;
  let shown = false;
  const paint = (text: string) => {
    stream.cursorTo(0);
    stream.write(text);
    stream.clearLine(1);
  };
  return {
    advance(count) {
      done += count;
      if (Date.now() < due || !stream.isTTY) return;
      due = Date.now() + repaintMs;
      shown = true;
      paint(`Indexing ${done} of ${total} files`);
    },
    finish() {
      if (shown) paint('');
    },
  };
}
