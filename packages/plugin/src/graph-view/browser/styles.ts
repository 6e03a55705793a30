import type { StylesheetJson } from 'cytoscape';

/** In the graph's own units. Nx zooms to a half to show a node that is picked from its list. */
export const FONT_SIZE = 26;
export const CAPTION_SIZE = 22;

interface Line {
  readonly colour: string;
  readonly style: 'solid' | 'dashed' | 'dotted';
}

/** Any other kind of edge is a grey line. */
export const lines: Readonly<Record<string, Line>> = {
  calls: { colour: '#0284c7', style: 'solid' },
  inherits: { colour: '#9333ea', style: 'solid' },
  references: { colour: '#0d9488', style: 'dashed' },
  'type-reference': { colour: '#9333ea', style: 'dotted' },
  reads: { colour: '#d97706', style: 'dashed' },
  contains: { colour: '#94a3b8', style: 'dotted' },
};
export const OTHER_LINE: Line = { colour: '#94a3b8', style: 'solid' };

const stroke = ({ colour, style }: Line) => ({
  'line-color': colour,
  'target-arrow-color': colour,
  'line-style': style === 'solid' ? 'solid' : 'dashed',
  'line-dash-pattern': style === 'dotted' ? [4, 8] : [16, 8],
});

/** Cytoscape's rules. The colours suit both of Nx's themes. */
export function graphStyles(wrap: number, direction: string): StylesheetJson {
  const lettering = {
    'font-size': FONT_SIZE,
    'text-wrap': 'wrap',
    'text-max-width': wrap,
    color: '#0f172a',
    label: 'data(caption)',
  };
  // From a node's middle, a steep line would pass behind its neighbours.
  const sideToSide = { 'source-endpoint': '50% 0%', 'target-endpoint': '-50% 0%' };
  const rules = {
    'node[caption]': {
      ...lettering,
      'text-valign': 'center',
      shape: 'round-rectangle',
      width: 'label',
      height: 'label',
      padding: 6,
      'background-color': '#e2e8f0',
      'transition-duration': 0,
    },
    'node[caption][!boxed]': { 'font-weight': 'bold', 'background-color': '#cbd5e1', padding: 10 },
    'node[?focused]': { 'background-color': '#7dd3fc' },
    'node[mark="member"]': { 'background-color': '#fed7aa' },
    'node[mark="focus"], node[mark="changed"]': { 'background-color': '#fb923c', 'font-weight': 'bold' },
    'node[box]': {
      label: 'data(box)',
      'font-size': FONT_SIZE,
      'font-weight': 'bold',
      color: '#64748b',
      'text-valign': 'top',
      'background-color': '#94a3b8',
      'background-opacity': 0.1,
      'border-color': '#94a3b8',
      padding: 6,
      events: 'no',
    },
    edge: {
      ...stroke(OTHER_LINE),
      width: 3,
      'arrow-scale': 1.5,
      'curve-style': 'straight',
      ...(direction === 'LR' && sideToSide),
    },
    ...Object.fromEntries(
      Object.entries(lines).map(([kind, line]) => [`edge[depType="${kind}"]`, stroke(line)]),
    ),
    'edge[weight]': {
      width: 'data(thickness)',
      'arrow-scale': 1.1,
      'source-endpoint': 'outside-to-node',
      'target-endpoint': 'outside-to-node',
    },
    // The lighter pairs of projects stay in the background until the mouse is on one of their ends.
    'edge[weight][^symbols]': { 'line-opacity': 0.25 },
    'edge[weight].highlight': { 'line-opacity': 1 },
    'edge[bow]': { 'curve-style': 'unbundled-bezier', 'control-point-distances': 'data(bow)' },
    'edge[shiftX]': {
      label: 'data(caption)',
      'font-size': CAPTION_SIZE,
      color: '#075985',
      'text-margin-x': 'data(shiftX)',
      'text-margin-y': 'data(shiftY)',
      'text-background-color': '#ffffff',
      'text-background-opacity': 0.9,
      'text-events': 'yes',
      'z-index': 1,
    },
    'edge[?selected]': { width: 7 },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style })) as StylesheetJson;
}

/** Nx capitalises descriptions and cuts long lines short, and neither suits a path. */
export const PAGE_STYLE = `
  .capitalize { text-transform: none !important; }
  [role=region] li .truncate[title], [role=region] span.font-mono:not([title]), .nx-impact-details li {
    white-space: normal; overflow-wrap: anywhere;
  }
  .nx-impact-details summary { font-weight: 500; padding: 2px 0; cursor: pointer; }
  .nx-impact-details li { font-size: 13px; padding: 2px 0 2px 16px; }
  .nx-impact-details a, .nx-impact-banner a { color: #0284c7; text-decoration: underline; }
  .nx-impact-banner {
    position: absolute; z-index: 20; top: 16px; left: 412px; max-width: calc(100% - 428px); padding: 4px 12px 4px 32px;
    border-radius: 8px; background: #fef3c7; color: #78350f; font-size: 13px;
  }
  .nx-impact-banner button { position: absolute; left: 4px; top: 4px; width: 24px; cursor: pointer; }
  .nx-impact-banner a, .nx-impact-banner span { margin-right: 12px; }
  .nx-impact-banner i { display: inline-block; width: 20px; margin-right: 4px; vertical-align: middle; }
`;
