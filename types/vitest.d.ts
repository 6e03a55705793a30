/** A Vite plugin that makes Vitest leave out the test files that cannot observe the change. */
export declare function nxImpact(): { name: string };
