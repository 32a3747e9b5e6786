// The server draws every page. This fetches them in place, fills the dialogs, and watches for changes made elsewhere.
"use strict";

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const page = () => one("#page");
// In milliseconds: the shortest wait that needs a notice, and how often to ask whether a change is saved.
const NOTICED_WAIT = 250, SAVING_PAUSE = 150;
const GONE = "The workbench does not answer; start `onsi serve` again, and open the address that it prints.";
let latest = 0, waiting = 0, isPosting = false, nextPoll;

function complain(sentence, form) {
  const notice = one("#error").cloneNode();
  all(".warning.own").forEach((old) => old.remove());
  Object.assign(notice, { textContent: sentence, hidden: !sentence });
  if (sentence && form?.isConnected && form.closest("dialog[open]")) {
    notice.removeAttribute("id");
    notice.classList.add("own");
    form.append(notice);
  } else one("#error").replaceWith(notice);
}

async function whileBusy(notice, work) {
  const timer = setTimeout(() => (one("#busy").textContent = notice || "Working…"), NOTICED_WAIT);
  waiting++;
  document.body.setAttribute("aria-busy", "true");
  try {
    return await work();
  } finally {
    clearTimeout(timer);
    if (!--waiting) {
      one("#busy").textContent = "";
      document.body.removeAttribute("aria-busy");
    }
  }
}

async function fetched(address, options) {
  const response = await fetch(address, options).catch(() => Promise.reject(new Error(GONE)));
  if (response.ok) return response;
  throw Object.assign(new Error(await response.text()), { status: response.status });
}

const revealBranch = () => one("#tree [aria-current]")?.scrollIntoView({ block: "nearest" });

// What the reader had open, scrolled to and focused stays so.
function show(html, isNewPlace) {
  const next = new DOMParser().parseFromString(html, "text/html");
  const focused = document.activeElement?.closest("dialog")?.openedBy ?? document.activeElement;
  const article = all("article").indexOf(focused?.closest("article"));
  const opened = all("details[id][open]").map((details) => details.id);
  const withPoints = one("#with-points")?.checked ?? true;
  const treeTop = one("#tree")?.scrollTop, top = scrollY;
  page().replaceWith(one("#page", next));
  document.title = next.title;
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  if (one("#with-points")) one("#with-points").checked = withPoints;
  one("#tree")?.scrollTo(0, treeTop);
  revealBranch();
  scrollTo(0, isNewPlace ? 0 : top);
  const again = document.getElementById(focused?.id) ?? all("article")[article]?.querySelector("button") ?? one("#main");
  again.focus({ preventScroll: true });
  if (again.type === "search") again.setSelectionRange(again.value.length, again.value.length);
  one("#spoken").textContent = all("[data-spoken]").map((part) => part.textContent).join(" ");
  const here = new URL(page().dataset.here, location).href;
  history[isNewPlace && here !== location.href ? "pushState" : "replaceState"](null, "", here);
  schedulePoll();
}

async function load(address, { body, form, notice, isNewPlace, isUnasked } = {}) {
  const own = ++latest;
  isPosting ||= Boolean(body);
  try {
    await whileBusy(notice, async () => {
      const response = await fetched(address, body && { method: "POST", body });
      const html = await response.text();
      if (own !== latest || (isUnasked && one("dialog[open]"))) return;
      complain("");
      show(html, isNewPlace || response.redirected);
    });
  } catch (error) {
    if (error.status === 409) await load(location.href);
    complain(error.message, form);
  } finally {
    if (body) isPosting = false;
  }
}

function schedulePoll() {
  const pause = one("#saved[data-pending]") ? SAVING_PAUSE : page().dataset.poll;
  clearTimeout(nextPoll);
  if (pause) nextPoll = setTimeout(poll, pause);
}

// A page that someone is typing in is left alone.
async function poll() {
  const asked = page(), saved = one("#saved[data-pending]");
  try {
    const { version, isSaved } = await (await fetched("state")).json();
    if (asked !== page()) return;
    if (one("#error").textContent === GONE) complain("");
    if (version !== asked.dataset.version) {
      if (asked.dataset.poll && !waiting && !one("dialog[open]")) await load(location.href, { isUnasked: true });
    } else if (saved && isSaved) {
      saved.textContent = "saved";
      saved.removeAttribute("data-pending");
    }
  } catch (error) {
    complain(error.message);
  }
  schedulePoll();
}

async function download(link) {
  try {
    const file = await whileBusy(`Making ${link.download}…`, async () => (await fetched(link.href)).blob());
    const href = URL.createObjectURL(file);
    Object.assign(document.createElement("a"), { href, download: link.download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    complain("");
  } catch (error) {
    complain(error.message);
  }
}

function openDialog(opener) {
  const dialog = document.getElementById(opener.dataset.opens), form = one("form", dialog);
  form.reset();
  complain("");
  for (const [name, value] of Object.entries(JSON.parse(opener.dataset.fill))) {
    const field = form.elements.namedItem(name);
    if (Array.isArray(value)) field.replaceChildren(...value.map(([number, text]) => new Option(text, number)));
    else if (field) field.value = value;
    for (const place of all(`[data-shows="${name}"]`, form)) place.textContent = value;
  }
  dialog.openedBy = opener;
  dialog.showModal();
  one("input:not([type=hidden])", form)?.select();
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([href^='#'])"), opener = event.target.closest("[data-opens]");
  const isSelecting = opener?.closest(".review") && !getSelection().isCollapsed;
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    if (link.download) download(link);
    else load(link.href, { isNewPlace: true });
  } else if (opener && !isSelecting) openDialog(opener);
  else if (event.target.matches("[data-closes]")) event.target.closest("dialog").close();
  else if (event.target.matches("#error")) complain("");
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const { target: form, submitter } = event, data = new FormData(form, submitter);
  const address = form.getAttribute("action") ?? location.href, notice = submitter?.dataset.busy ?? form.dataset.busy;
  if (form.method === "get") {
    load(`${address}?${new URLSearchParams([...data].filter(([, value]) => value))}`, { isNewPlace: true });
  } else if (!isPosting) {
    data.set("version", page().dataset.version);
    load(address, { body: form.enctype === "multipart/form-data" ? data : new URLSearchParams(data), form, notice });
  }
});

// A date that is being typed is complete after the first digit of its year, so that waits for Enter or for leaving.
let isTyping = false;
document.addEventListener("change", ({ target }) => {
  if (!target.form?.matches("[data-submits]") || (target.type === "date" && isTyping)) return;
  if (target.files?.[0]?.size > target.dataset.most) return complain(target.dataset.tooLarge);
  if (target.dataset.clears) document.getElementById(target.dataset.clears)?.remove();
  target.form.requestSubmit();
});
document.addEventListener("pointerdown", () => (isTyping = false));
document.addEventListener("focusout", ({ target }) => {
  if (target.type === "date" && target.value !== target.defaultValue && !waiting) target.form.requestSubmit();
});

document.addEventListener("keydown", (event) => {
  isTyping = true;
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (event.target.matches("input:not([type=checkbox]), select, textarea") || one("dialog[open]")) return;
  const control = all("[data-key]:not([hidden])").find((each) => each.dataset.key === event.key.toLowerCase());
  if (!control) return;
  event.preventDefault();
  if (control.matches("input")) control.select();
  else control.click();
});

document.addEventListener("selectionchange", () => {
  const button = one("#selected"), selection = getSelection();
  if (!button || one("dialog[open]")) return;
  const review = selection.anchorNode?.parentElement?.closest(".review");
  const term = selection.toString().replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, "");
  button.hidden = !(term && review?.contains(selection.focusNode));
  if (button.hidden) return;
  const box = selection.getRangeAt(0).getBoundingClientRect();
  Object.assign(button.style, { left: `${box.left + scrollX}px`, top: `${box.bottom + scrollY + 6}px` });
  button.dataset.fill = JSON.stringify({ term });
});

// A file that is dropped beside the target would otherwise replace the page.
document.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
document.addEventListener("drop", (event) => {
  const input = one("#upload"), { files } = event.dataTransfer;
  if (!files.length) return;
  event.preventDefault();
  if (!input) return complain("To open another file, first choose “Open a file”.");
  if (files.length > 1) return complain("The workbench reads one file at a time; drop just one.");
  input.files = files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
});

addEventListener("popstate", () => location.hash || load(location.href));
revealBranch();
schedulePoll();
