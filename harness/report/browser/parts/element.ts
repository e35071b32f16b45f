export type Child = Node | string | false | null | undefined | Child[];

type Attributes = Record<string, string | boolean | undefined>;

/** Makes an element. A string child is always text: this is the only way that data gets into the page. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === 'string' ? { class: attributes } : attributes)) {
    if (value !== undefined && value !== false) node.setAttribute(name, value === true ? '' : value);
  }
  append(node, children);
  return node;
}

function append(parent: Node & ParentNode, child: Child): void {
  if (Array.isArray(child)) for (const inner of child) append(parent, inner);
  else if (child) parent.append(child);
}
