// The practice page: opens the field that its address names, as #FIELD or #FIELD/SEED.

import { byId, make } from "./page/dom";
import { FIELDS } from "./practice/fields";
import { Herding } from "./practice/herding";
import { Stage } from "./practice/stage";

const stage = new Stage();
const herding = new Herding(stage);
// For the browser's console, and for tests.
Object.assign(window, { hirsel: stage });

const links = FIELDS.map(({ valley, name }) =>
  Object.assign(make("a", "", name), { href: `#${valley}` }),
);
byId("fields").append(...links);

function open(): void {
  const [valley, seed] = location.hash.slice(1).split("/");
  const field = FIELDS.find((one) => one.valley === valley) ?? FIELDS[0];
  links.forEach((link, at) => link.setAttribute("aria-current", `${FIELDS[at] === field}`));
  stage.exercise = herding;
  herding.open(field, Number(seed) >>> 0 || 1);
}

addEventListener("hashchange", open);
open();
