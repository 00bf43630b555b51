"use strict";
let followed = [];
let position = 0;

function follow(source) {
  document.querySelector(".following")?.classList.remove("following");
  document.querySelector('[aria-pressed="true"]')?.setAttribute("aria-pressed", "false");
  followed.forEach((mention) => mention.classList.remove("followed"));
  followed = [];
  if (!source) return;
  const section = source.closest("section");
  const entity = `[data-e="${source.dataset.e}"]`;
  section.classList.add("following");
  section.querySelector("button" + entity)?.setAttribute("aria-pressed", "true");
  followed = [...section.querySelectorAll(".m" + entity)];
  followed.forEach((mention) => mention.classList.add("followed"));
  position = Math.max(0, followed.indexOf(source));
}

function step(by) {
  if (followed.length === 0) return;
  position = (position + by + followed.length) % followed.length;
  followed[position].tabIndex = -1;
  followed[position].focus({ preventScroll: true });
  followed[position].scrollIntoView({ block: "center" });
}

function showErrors() {
  const chosen = new Set([...document.querySelectorAll("input:checked")].map((box) => box.value));
  for (const mention of document.querySelectorAll("[data-errors]")) {
    const shown = mention.dataset.errors.split(" ").filter((kind) => chosen.has(kind));
    if (shown.length > 0) mention.dataset.shown = shown.join(" ");
    else delete mention.dataset.shown;
  }
}

document.addEventListener("click", (event) => {
  const source = event.target.closest("[data-e]");
  follow(source);
  if (source?.tagName === "BUTTON") step(0);
});
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "n") step(1);
  if (event.key === "p") step(-1);
  if (event.key === "Escape") follow(null);
});
document.addEventListener("change", showErrors);
document.addEventListener("DOMContentLoaded", showErrors);
