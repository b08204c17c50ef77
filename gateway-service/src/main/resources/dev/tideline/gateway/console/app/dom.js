// Every element is built here. A string child becomes a text node, so users' text never becomes markup.

const SVG = 'http://www.w3.org/2000/svg';

/** `h('a.tab.wide', {href, onclick}, 'text')`. False and nullish attributes and children are left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export function icon(name) {
  const svg = document.createElementNS(SVG, 'svg');
  svg.setAttribute('class', 'icon');
  svg.setAttribute('viewBox', '0 0 24 24');
  svg.setAttribute('aria-hidden', 'true');
  svg.appendChild(document.createElementNS(SVG, 'use')).setAttribute('href', `#icon-${name}`);
  return svg;
}

/** The policy forbids style attributes, but not custom properties set from script. */
export function styled(element, property, value) {
  element.style.setProperty(property, value);
  return element;
}

/**
 * Returns a function that shows `{key, version, render}` rows in `parent`. A row whose version has not changed keeps
 * its element, and with it the focus, the selection and a click in progress.
 */
export function keyedList(parent) {
  let shown = new Map();
  return (rows) => {
    const next = new Map();
    for (const { key, version, render } of rows) {
      const known = shown.get(key);
      next.set(key, known && known.version === version ? known : { version, element: render() });
    }
    for (const [key, row] of shown) if (next.get(key) !== row) row.element.remove();
    let place = parent.firstChild;
    for (const { element } of next.values()) {
      if (element === place) place = place.nextSibling;
      else parent.insertBefore(element, place);
    }
    shown = next;
  };
}

/** However often the result is called, `work` runs once, `delayMs` after the first call. */
export function coalesced(work, delayMs = 16) {
  let timer;
  return () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      work();
    }, delayMs);
  };
}
