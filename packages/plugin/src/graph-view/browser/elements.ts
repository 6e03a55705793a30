import type { Link } from '../page-data';

/** Strings become text, and never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const created = document.createElement(tag);
  created.append(...children);
  return created;
}

export function linkTo({ text, view }: Link): HTMLAnchorElement {
  return Object.assign(element('a', text), { href: `?${new URLSearchParams({ view })}` });
}
