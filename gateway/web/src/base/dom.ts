// The few things that every part of the page does to the document. Text is only ever set as text.

export function byId<Kind extends Element = HTMLElement>(id: string): Kind {
  const element = document.querySelector<Kind>(`#${id}`);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element;
}

export function make(tag: string, className = "", text = ""): HTMLElement {
  const element = document.createElement(tag);
  element.className = className;
  element.textContent = text;
  return element;
}

/** A picture from the page's own symbols. */
export function makeIcon(name: string): SVGElement {
  const namespace = "http://www.w3.org/2000/svg";
  const picture = document.createElementNS(namespace, "svg");
  const use = picture.appendChild(document.createElementNS(namespace, "use"));
  use.setAttribute("href", `#i-${name}`);
  return picture;
}

/** These two are called every frame, so they leave the document alone unless it has to change. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function setShown(element: Element, shown: boolean): void {
  element.toggleAttribute("hidden", !shown);
}

export function setPressed(button: Element, pressed: boolean): void {
  if (button.getAttribute("aria-pressed") !== `${pressed}`) {
    button.setAttribute("aria-pressed", `${pressed}`);
  }
}

/** A button that was clicked gives up the focus, or the next Space would press it and not act in the game. */
export function onPress(target: string | HTMLElement, act: (event: MouseEvent) => void): void {
  const button = typeof target === "string" ? byId(target) : target;
  button.addEventListener("click", (event) => {
    if (event.detail > 0) button.blur();
    act(event);
  });
}

export function usesTouch(): boolean {
  return document.body.classList.contains("touch");
}

const lessMotion = matchMedia("(prefers-reduced-motion: reduce)");

export function reducedMotion(): boolean {
  return lessMotion.matches;
}

/** Over plain HTTP there is no navigator.clipboard, but the older way still works. */
export async function copy(field: HTMLInputElement | HTMLTextAreaElement): Promise<boolean> {
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    return document.execCommand("copy");
  }
}

export function field(id: string): HTMLInputElement {
  return byId<HTMLInputElement>(id);
}

export function onSubmit(id: string, act: (event: SubmitEvent) => unknown): void {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    act(event);
  });
}
