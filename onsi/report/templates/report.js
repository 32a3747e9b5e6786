"use strict";
// Reviews, providers and features reach the page only as text nodes, never as markup.
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function quotation([side, source, ...parts]) {
  const words = parts.map((part, place) => (place % 2 ? element("mark", part) : part));
  const kind = ["Complaint", "Neutral", "Praise"][side + 1];
  const quote = element("blockquote", element("p", "“", ...words, "”"), element("small", `${kind} · ${source}`));
  quote.className = kind.toLowerCase();
  return quote;
}

function setUpQuotes() {
  const dialog = one("#quotes");
  let data;
  document.addEventListener("click", ({ target }) => {
    if (target === dialog) dialog.close();
    const number = target.closest("[data-q]") ?? target.closest(".matrix td")?.querySelector("[data-q]");
    if (!number) return;
    data ??= JSON.parse(one("#data").textContent);
    const [title, n, ...cells] = data.groups[number.dataset.q] ?? ["Quotes", 0];
    one("h2", dialog).textContent = title;
    one(".note", dialog).textContent = cells.length
      ? `${cells.length} ${cells.length > 1 ? "quotes" : "quote"} from the ${n.toLocaleString("en")} reviews behind this number.`
      : "The report has no quotes for this number.";
    one("div", dialog).replaceChildren(...cells.map((cell) => quotation(data.quotes[cell])));
    dialog.showModal();
  });
}

function setUpSpring(figure) {
  const nodes = all("[data-node]", figure);
  const edges = all("[data-ends]", figure);
  const caption = one("#picked");
  const invitation = caption.textContent;
  const name = (node) => node.textContent.trim();
  let picked = null;

  function pick(node) {
    picked = node === picked ? null : node;
    const linked = new Set();
    for (const edge of edges) {
      const ends = edge.dataset.ends.split(" ");
      if (edge.classList.toggle("lit", ends.includes(picked?.dataset.node))) ends.forEach((end) => linked.add(end));
    }
    for (const other of nodes) {
      other.classList.toggle("lit", other === picked || linked.has(other.dataset.node));
      if (other.hasAttribute("role")) other.setAttribute("aria-pressed", other === picked);
    }
    figure.classList.toggle("picking", picked !== null);
    const others = nodes.filter((other) => other !== picked && linked.has(other.dataset.node));
    caption.textContent = picked ? `${name(picked)}: ${others.map(name).join(", ")}.` : invitation;
  }

  one("svg", figure).addEventListener("click", ({ target }) => pick(target.closest("[data-node]")));
  figure.addEventListener("keydown", (event) => {
    if (event.key === "Escape") pick(null);
    if ((event.key === "Enter" || event.key === " ") && event.target.matches("[data-node]")) {
      event.preventDefault();
      pick(event.target);
    }
  });
}

function setUpSearch(find, unfold) {
  const tables = all("#providers tbody").map((body) => all("tr:not(.gap)", body));
  const names = tables[0].map((row) => one("th", row).textContent.toLowerCase());

  function filter() {
    const wanted = find.value.trim().toLowerCase();
    const shown = tables[0].map((row, place) =>
      wanted ? names[place].includes(wanted) : unfold.checked || !row.hasAttribute("data-folded"),
    );
    for (const rows of tables) rows.forEach((row, place) => (row.hidden = !shown[place]));
    for (const gap of all("#providers .gap")) gap.hidden = Boolean(wanted) || unfold.checked;
    one("#found").textContent = wanted ? `${shown.filter(Boolean).length} found` : "";
  }

  find.addEventListener("input", filter);
  unfold.addEventListener("input", filter);
}

document.body.classList.add("scripted");
setUpQuotes();
if (one("#spring")) setUpSpring(one("#spring"));
if (one("#find")) setUpSearch(one("#find"), one("#unfold"));
