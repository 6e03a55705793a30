/** Cytoscape's rules. The viewer's own lettering is sized for a handful of projects. */
const styles = [
  {
    selector: 'node[type="project"]',
    style: { 'font-size': 28, 'text-wrap': 'wrap', 'text-max-width': 300 },
  },
  {
    selector: 'node[type="composite-project"]',
    style: { 'font-size': 32, 'font-weight': 'bold', label: 'data(name)' },
  },
  {
    selector: 'node[name $= "(focus)"], node[name $= "(changed)"]',
    style: { 'font-weight': 'bold', 'background-color': '#f97316', width: 36, height: 36 },
  },
  { selector: 'edge', style: { width: 2, 'arrow-scale': 1.5 } },
];

/**
 * Every symbol on show, in a box for its project, with what is used to the right of its user.
 * Nx 22.3 enters this mode with everything hidden, unless it has grouped first and has a query: a blank one will do.
 */
const layout = { groupByFolder: true, mode: 'individual', query: ' ', rankDir: 'LR' };

const BANNER =
  'position:fixed;top:8px;right:8px;z-index:99;max-width:60%;font-size:14px;padding:4px 12px;background:#fef3c7;color:#78350f';

/** A static page takes its state after the `#`, in the form in which `nx graph` passes it to a served one. */
export function withOpening(html: string, names: readonly string[], note: string | undefined): string {
  // A long name would be cut short, or widen its column. Zero-width spaces let it wrap between its words.
  const labels = names.map((name) => ({
    selector: `node[type="project"][name="${name}"]`,
    style: { label: name.replace(/(?<=[a-z])(?=[A-Z])|(?<=[._-])(?!\w{1,3}$)/g, '\u200b') },
  }));
  const config = { ...layout, externalStyles: [...styles, ...labels] };
  const state = `#/projects?rawGraph=${encodeURIComponent(JSON.stringify({ config }))}`;
  const script = `<script>history.replaceState(null, '', ${JSON.stringify(state)});</script>`;
  const text = note?.replace(/[<&]/g, (character) => `&#${character.charCodeAt(0)};`);
  const banner = text ? `<p role="status" style="${BANNER}">${text}</p>` : '';
  return html.replace('</head>', () => `${script}</head>`).replace('</body>', () => `${banner}</body>`);
}
