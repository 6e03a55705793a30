/** A file's skeleton. It is extracted on demand, and never cached with the facts. */
export interface Outline {
  readonly file: string;
  readonly language: string;
  /** In source order. */
  readonly items: readonly OutlineItem[];
}

export interface OutlineItem {
  readonly kind:
    | 'import'
    | 'export'
    | 'function'
    | 'class'
    | 'method'
    | 'attribute'
    | 'decorator'
    | 'route'
    | 'model'
    | 'call'
    | 'type-reference'
    | 'throw'
    | 'dynamic-import'
    | 'main-guard'
    | 'flow';
  /** A name, a specifier, `GET /users`, or for a flow `scope:target<-source`. */
  readonly name: string;
  readonly signature?: string;
  readonly line: number;
}
