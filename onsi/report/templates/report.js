"use strict";
// Reviews, providers and features reach the page only as text nodes, never as markup.
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function quotation([source, ...parts]) {
  const words = parts.map((part, place) => (place % 2 ? element("mark", part) : part));
  return element("blockquote", element("p", "“", ...words, "”"), element("small", source));
}

function setUpQuotes() {
  const dialog = one("#quotes");
  const none = ["Quotes", "The report has no room for the quotes behind this number.", ""];
  let data;
  document.addEventListener("click", ({ target }) => {
    if (target === dialog) dialog.close();
    const number = target.closest("[data-q]");
    if (!number) return;
    data ??= JSON.parse(one("#data").textContent);
    const [title, note, opinion, ...lines] = data.citations[number.dataset.q] ?? none;
    one("h2", dialog).textContent = title;
    one(".note", dialog).textContent = note;
    one("div", dialog).replaceChildren(...lines.map((line) => quotation(data.quotes[line])));
    dialog.className = opinion;
    dialog.showModal();
    dialog.scrollTop = 0;
  });
}

function setUpSpring(figure) {
  const nodes = all("[data-node]", figure);
  const edges = all("[data-ends]", figure);
  const caption = one("#picked");
  const invitation = caption.textContent;
  const name = (node) => node.textContent.trim();
  let picked = null;
  for (const node of nodes.filter((node) => !node.matches(".term"))) {
    Object.assign(node, { tabIndex: 0, role: "button", ariaPressed: "false" });
  }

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

// The rows are hidden by a class that only the screen obeys, so that paper always gets the whole table.
function setUpSearch(find, unfold) {
  const plain = (text) => text.normalize("NFKD").replace(/[\p{M}'’]/gu, "").toLowerCase();
  const providers = all(".provider");
  const heatRows = all("#heat tbody tr");
  const names = providers.map((provider) => plain(one(".called", provider).textContent));

  function filter() {
    const words = plain(find.value).split(/[\s\p{P}]+/u).filter(Boolean);
    const matches = names.map((name) => words.every((word) => name.includes(word)));
    for (const rows of [providers, heatRows]) rows.forEach((row, place) => row.classList.toggle("unmatched", !matches[place]));
    one("#providers").classList.toggle("unfolded", words.length > 0 || Boolean(unfold?.checked));
    const found = providers.filter((_, place) => matches[place]);
    if (found.length === 1) found[0].open = true;
    one("#found").textContent = words.length ? `${found.length} found` : "";
  }

  find.addEventListener("input", filter);
  unfold?.addEventListener("input", filter);
}

function setUpPrinting() {
  let opened = [];
  addEventListener("beforeprint", () => {
    opened = all(":is(.subject, .more):not([open])");
    for (const details of opened) details.open = true;
  });
  addEventListener("afterprint", () => opened.forEach((details) => (details.open = false)));
}

document.body.classList.add("scripted");
setUpQuotes();
setUpPrinting();
if (one("#spring")) setUpSpring(one("#spring"));
if (one("#find")) setUpSearch(one("#find"), one("#unfold"));
