/** A way to make one function throw as soon as it is called, leaving its file valid and its types unchanged. */
export interface Breakage {
  /** `Class.member` for a member. */
  readonly name: string;
  readonly line: number;
  /** Offsets are in UTF-16 units. */
  readonly insertions: readonly { readonly offset: number; readonly text: string }[];
}

/** What a broken function throws. */
export const BREAKAGE_MESSAGE = 'broken by nx-impact audit';
