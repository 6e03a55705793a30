// What the command writes into a page, and the page's script reads. It imports nothing, as both sides import it.

/** The id of the element that holds the views as JSON. */
export const VIEWS_ID = 'nx-impact-views';

/** One picture. A page opens on its first, and `?view=<key>` shows another. */
export interface PageView {
  readonly key: string;
  readonly note: string;
  /** Where the note leads. */
  readonly link?: Link | undefined;
  readonly nodes: readonly PageNode[];
  readonly edges: readonly PageEdge[];
  /** Whether Nx's filter "Affected" keeps its nodes. */
  readonly isAffected?: boolean | undefined;
}

export interface PageNode {
  /** Its label, which is unique in the view. */
  readonly name: string;
  /** A path with a line, or a project's folder. */
  readonly place: string;
  readonly kind: string | undefined;
  /** The project in whose box it is drawn. */
  readonly box?: string;
  readonly mark?: string | undefined;
  readonly details: readonly Detail[];
}

export interface PageEdge {
  readonly source: string;
  readonly target: string;
  /** A relation, or for an edge between projects the number of its references in words. */
  readonly kind: string;
  /** What Nx lists as the edge's files. */
  readonly places: readonly string[];
  readonly label?: string | undefined;
  /** For an edge between projects, its references. */
  readonly weight?: number;
  readonly details?: readonly Detail[];
}

/** A section that is added to Nx's panel for a node or an edge. */
export interface Detail {
  readonly heading?: string;
  readonly lines?: readonly string[];
  readonly link?: Link | undefined;
}

export interface Link {
  readonly text: string;
  readonly view: string;
}
