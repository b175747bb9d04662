// The browser's half of the two verbs in page.py. Gradio runs it once, and `trigger` sends its events.
const key = (() => {
  const fresh = [...crypto.getRandomValues(new Uint8Array(16))].map((n) => n.toString(16).padStart(2, "0")).join("");
  try {
    return (sessionStorage.vecinas ||= fresh); // it outlives a reload, and stays in this browser tab
  } catch {
    return fresh; // storage is blocked
  }
})();
const all = (selector) => [...document.querySelectorAll(selector)];
const onShow = () => all(".v-panel").filter((panel) => panel.offsetParent).map((panel) => panel.id);
const idOf = (entry) => `${entry.dataset.entry} ${entry.name}`;
const queued = [];
let entries, unsent;
let edits = [], gathered, asked, screen = 0, open = "", number = 0, changes = 0, copying = false, expecting = false;
// One question is on its way at a time, and the next carries whatever is newest. So the latest question wins.
let wanted = true, asking = false, askedAt = 0, drawnAt = 0, pause = 200;

window.vecinas = {
  ask(...more) {
    edits.push(...more);
    wanted = true;
    setTimeout(send, 10); // after Gradio has stored the values that came with it
  },
  change(place, files) {
    queued.push([place, [files ?? []].flat()]);
    [changes, expecting, pause] = [changes + 1, true, 200];
    trigger("click");
  },
  nextChange() {
    const [place, files] = queued.shift();
    return [this.request(place), files];
  },
  gather(verb, values) {
    gathered = values;
    if (verb === "ask") [asking, wanted, open, asked] = [true, false, onShow().join(), values];
  },
  request(change) {
    const typed = all("[data-entry]").filter((entry) => entry.value !== entry.dataset.drawn);
    const sent = [...typed.map((entry) => [entry.dataset.entry, { [entry.name]: entry.value }]), ...edits];
    edits = [];
    entries = new Map(all("[data-entry]").map((entry) => [idOf(entry), entry.value]));
    const address = location.href;
    number = Math.max(number + 1, Date.now());
    return JSON.stringify({ key, number, screen, values: gathered, edits: sent, open: onShow(), address, change });
  },
  apply(text, values, parts) {
    const patch = text && JSON.parse(text);
    const updates = patch && patch.screen !== screen ? patch.updates : {}; // after a failure it is the old one
    screen = patch ? patch.screen : screen;
    // A form is drawn whole, so what was typed in it meanwhile, and where, is put back afterwards.
    const changed = (entry) => entries.has(idOf(entry)) && entry.value !== entries.get(idOf(entry));
    unsent = { values: all("[data-entry]").filter(changed).map((entry) => [idOf(entry), entry.value]) };
    unsent.focus = document.activeElement?.matches("[data-entry]") && idOf(document.activeElement);
    return Array.from({ length: parts }, (_, place) => {
      const update = { __type__: "update", ...updates[place] };
      // What the visitor has typed meanwhile stays.
      if (JSON.stringify(values[place]) !== JSON.stringify(asked[place])) delete update.value;
      return update;
    });
  },
  drawn() {
    asking = false;
    const entry = (id) => all("[data-entry]").find((each) => idOf(each) === id);
    for (const [id, value] of unsent.values) if (entry(id)) entry(id).value = value;
    if (unsent.focus && document.activeElement === document.body) entry(unsent.focus)?.focus();
    // Screen readers pronounce the page by this attribute.
    document.documentElement.lang = document.querySelector("#header-language input:checked")?.value;
    if (!document.body.dataset.drawn && /[?&]repo=/.test(location.search)) trigger("apply");
    document.body.dataset.drawn = "yes";
    askedAt = drawnAt = Date.now();
    send();
  },
  changed(file) {
    changes--;
    if (file) Object.assign(document.createElement("a"), { href: file.url, download: file.orig_name }).click();
    this.ask();
  },
  get isIdle() {
    return !wanted && !asking && !changes && open === onShow().join() && !all(".v-progress").length;
  },
};

function send() {
  const waited = Date.now() - askedAt;
  document.body.classList.toggle("v-busy", asking && waited > 800);
  const isUnderWay = changes || all(".v-progress").some((bar) => bar.offsetParent);
  // Gradio is deaf to a trigger until it has started, so one that led nowhere is sent again.
  if (asking || (askedAt > drawnAt && waited < 1000)) return;
  if (!wanted && open === onShow().join() && !(isUnderWay && waited > pause)) return;
  pause = wanted || !isUnderWay ? 200 : Math.min(1000, pause + 100); // a long job is looked at less often
  askedAt = Math.max(Date.now(), drawnAt + 1);
  trigger("submit");
}

function copyLink() {
  const link = all(".v-link").find((box) => box.offsetParent);
  if (!copying || !link || !vecinas.isIdle) return;
  copying = false;
  navigator.clipboard?.writeText(link.value).catch(() => {});
}

// A first model's result is far below the example's button.
let models = [];
function showNewModel() {
  const found = all(".v-panel[id$='-mine']:not(#topics-mine), #report").filter((panel) => panel.offsetParent);
  if (expecting) {
    const panel = found.findLast((each) => !models.includes(each));
    panel?.scrollIntoView({ behavior: "smooth", block: panel.id === "report" ? "start" : "center" });
  }
  models = found;
  expecting &&= !vecinas.isIdle;
}

// A phone opens its camera for such an input. The photo then goes to the panel's own upload box.
function openCamera(box) {
  const camera = Object.assign(document.createElement("input"), { type: "file", accept: "image/*" });
  camera.setAttribute("capture", "environment");
  camera.onchange = () => {
    box.files = camera.files;
    box.dispatchEvent(new Event("change", { bubbles: true }));
  };
  camera.click();
}

setInterval(() => (send(), copyLink(), showNewModel()), 50);
document.addEventListener("click", (event) => {
  copying ||= Boolean(event.target.closest(".v-share"));
  if (event.target.closest(".v-camera")) openCamera(event.target.closest(".v-panel").querySelector("input[type=file]"));
  const control = event.target.closest("[data-sets]");
  if (!control) return;
  vecinas.ask(...JSON.parse(control.dataset.sets));
  document.getElementById(control.dataset.shows)?.scrollIntoView({ behavior: "smooth" });
});
document.addEventListener("change", (event) => event.target.matches("[data-entry]") && vecinas.ask());
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("[data-entry]")) vecinas.ask();
});
