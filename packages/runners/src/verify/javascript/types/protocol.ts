import type { Signature } from '@nx-impact/core/verify';

export interface TypesRequest {
  /** A function is found by where it ends. Lines count from 1, and columns from 0. */
  readonly functions: readonly {
    readonly file: string;
    readonly end: readonly [line: number, column: number];
  }[];
}

/** One for each function, in order. */
export type TypesAnswer = readonly (Signature | null)[];
