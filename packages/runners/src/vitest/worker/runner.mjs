// The `runner` of a project that is recorded. Vitest may evaluate this file in a context of its own, whose `require`
// is an imitation. The recorder needs the thread's real one, and is loaded once however many contexts there are.
const load = process.getBuiltinModule('node:module').createRequire(import.meta.url);

export default await load('./vitest-worker.js').recordingRunner(
  globalThis,
  (url) => import(/* @vite-ignore */ url),
);
