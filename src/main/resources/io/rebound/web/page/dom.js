// Views build fresh elements with h(), and show() makes the page equal to them while touching as
// little as it can. So a refresh keeps the focus, the selection and the scroll position.

const HANDLERS = ['onclick', 'onchange', 'oninput', 'onkeydown'];
const INVISIBLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/**
 * An element, such as h('td.figure', {title: 'Used'}, '4 GB'). Strings become text, never markup.
 * Attributes and children that are null, undefined or false are left out. A `data-key` attribute
 * lets an element keep its identity when its siblings come and go.
 */
export function h(tagAndClasses, attributes, ...children) {
  const [tag, ...classes] = tagAndClasses.split('.');
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (HANDLERS.includes(name)) {
      element[name] = value;
    } else if (isGiven(value)) {
      element.setAttribute(name, value === true ? '' : value);
    }
  }
  element.classList.add(...classes);
  element.append(...nodes(children));
  return element;
}

export function show(parent, ...children) {
  patchChildren(parent, nodes(children));
}

function isGiven(value) {
  return value !== null && value !== undefined && value !== false;
}

function nodes(children) {
  return children
    .flat(Infinity)
    .filter(isGiven)
    .map((child) => (child instanceof Node ? child : new Text(printable(String(child)))));
}

/** Spells out control characters, so that a name cannot hide or reverse the text around it. */
function printable(text) {
  return text.replace(INVISIBLE, (c) => `\\u${c.codePointAt(0).toString(16).padStart(4, '0')}`);
}

/** Keyed elements are known by their key, and the rest by their rank among those of their kind. */
function byIdentity(siblings) {
  const seen = new Map();
  return new Map(
    siblings.map((node) => {
      const kind = `${node.nodeName} ${node.dataset?.key ?? ''}`;
      seen.set(kind, (seen.get(kind) ?? 0) + 1);
      return [`${kind} ${seen.get(kind)}`, node];
    }),
  );
}

function patchChildren(parent, children) {
  const shown = byIdentity([...parent.childNodes]);
  const wanted = byIdentity(children);
  shown.forEach((node, identity) => wanted.has(identity) || node.remove());
  let next = parent.firstChild;
  for (const [identity, fresh] of wanted) {
    const node = shown.has(identity) ? patch(shown.get(identity), fresh) : fresh;
    if (node === next) {
      next = next.nextSibling;
    } else {
      parent.insertBefore(node, next);
    }
  }
}

function patch(node, fresh) {
  if (node instanceof Text) {
    if (node.data !== fresh.data) {
      node.data = fresh.data;
    }
    return node;
  }
  for (const name of node.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) {
      node.removeAttribute(name);
    }
  }
  for (const { name, value } of fresh.attributes) {
    if (node.getAttribute(name) !== value) {
      node.setAttribute(name, value);
    }
  }
  HANDLERS.forEach((name) => (node[name] = fresh[name]));
  // Once someone has used a control, its attributes no longer decide what it shows.
  const { value, checked } = fresh;
  patchChildren(node, [...fresh.childNodes]);
  if (node.matches('input, select') && (node.value !== value || node.checked !== checked)) {
    Object.assign(node, { value, checked });
  }
  return node;
}
