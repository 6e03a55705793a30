import type { PageView } from '../page-data';
import { element, linkTo } from './elements';
import { lines, OTHER_LINE } from './styles';

/** The view's note, and a key to its lines. It lies between Nx's panels, and under the one that opens on the right. */
export function bannerOf({ note, link, edges }: PageView): HTMLElement {
  const close = Object.assign(element('button', '×'), { ariaLabel: 'Close this note' });
  const kinds = new Set(edges.flatMap(({ kind, weight }) => (weight ? [] : kind)));
  const key = [...kinds].sort().map((kind) => {
    const { colour, style } = lines[kind] ?? OTHER_LINE;
    const sample = element('i');
    sample.style.borderTop = `2px ${style} ${colour}`;
    return element('span', sample, kind);
  });
  const banner = element(
    'div',
    close,
    element('p', ...(link ? [linkTo(link)] : []), note),
    element('p', ...key),
  );
  close.onclick = () => (banner.hidden = true);
  return Object.assign(banner, {
    className: 'nx-impact-banner',
    role: 'status',
    hidden: !note && kinds.size === 0,
  });
}
