// What a page does beyond HTML: search, links that open incidents, printing, and diagrams.

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// Search

const search = document.querySelector("#search");
const ITEMS = ".item, .card:has(> .chart)";
let items; // made at the first search
let opened = []; // folds that the search opened

// An item goes by its own words, and by the titles of the cards and folds around it.
function describe(element) {
  const own = all(".says", element);
  const parts = own.length > 0 ? own : [element];
  for (let around = element; (around = around.parentElement.closest(".card, .fold:not(.more)")); ) {
    parts.push(around.firstElementChild);
  }
  return { element, parts, text: parts.map((part) => part.textContent).join(" ").toLowerCase() };
}

function filter() {
  items ??= all(ITEMS).map(describe);
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const found = items.filter((item) => words.every((word) => item.text.includes(word)));
  const shown = new Set();
  for (const { element } of found) {
    for (let around = element; around && !shown.has(around); around = around.parentElement) shown.add(around);
  }
  for (const element of all(`${ITEMS}, .card, .fold, section`)) element.hidden = words.length > 0 && !shown.has(element);

  for (const fold of opened) fold.open = false;
  opened = words.length > 0 ? all(".fold:not([open], [hidden])") : [];
  for (const fold of opened) fold.open = true;

  document.body.classList.toggle("searching", words.length > 0);
  const count = found.length === 1 ? "1 match." : `${found.length || "No"} matches.`;
  document.querySelector("#found").textContent = words.length > 0 ? count : "";
  highlight(found.slice(0, 200).flatMap((item) => item.parts), words);
}

function highlight(elements, words) {
  const ranges = [];
  for (const element of new Set(elements)) {
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    for (let node; (node = texts.nextNode()); ) {
      for (const word of words) {
        const at = node.data.toLowerCase().indexOf(word);
        if (at >= 0) ranges.push(new StaticRange({ startContainer: node, startOffset: at, endContainer: node, endOffset: at + word.length }));
      }
    }
  }
  CSS.highlights?.set("found", new Highlight(...ranges));
}

function clearSearch() {
  if (search?.value) {
    search.value = "";
    filter();
  }
}

if (search) {
  search.hidden = false;
  search.addEventListener("input", () => {
    filter();
    const top = document.querySelector("header").offsetHeight;
    if (scrollY > top) scrollTo(0, top);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") clearSearch();
    if (event.key === "/" && !event.target.matches("input")) {
      event.preventDefault();
      search.focus();
    }
  });
}

// Links

// reveal shows what a link leads to, and takes the keyboard there if it is an incident.
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (target?.closest("[hidden]")) clearSearch();
  target?.classList.remove("filtered", "surplus");
  for (let fold = target; (fold = fold?.closest("details")); fold = fold.parentElement) fold.open = true;
  target?.scrollIntoView();
  if (target?.matches("details")) target.firstElementChild.focus();
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link?.hash.startsWith("#incident")) {
    event.preventDefault(); // the browser would take the focus away again
    history.pushState(null, "", link.hash);
  }
  if (link) reveal(link.hash);
});
addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash);

// Fitting the width

// fitters holds, by element, what fits it to its width.
const fitters = new Map();
const resizes = new ResizeObserver((entries) => requestAnimationFrame(() => entries.forEach(({ target }) => fitters.get(target)())));

function keepFitted(element, fit) {
  fitters.set(element, fit);
  resizes.observe(element);
}

// An incident's rows that are too wide for a table are written one by one.
for (const table of all(".story .table")) {
  const names = all("th", table).map((heading) => heading.textContent);
  for (const cell of all("td:not([colspan])", table)) cell.dataset.name = names[cell.cellIndex];
  keepFitted(table, () => {
    table.classList.remove("stacked");
    table.classList.toggle("stacked", table.scrollWidth > table.clientWidth);
  });
}

// Print has the incidents that are open, or else the first few that pass the filters.
function setPrinting(printing) {
  document.documentElement.classList.toggle("printing", printing);
  if (printing && !document.querySelector(".incident[open]")) {
    for (const incident of all(".incident:not(.filtered, [hidden])").slice(0, 5)) {
      incident.open = true;
      incident.dispatchEvent(new Event("toggle")); // which would come too late by itself
    }
  }
  for (const fit of fitters.values()) fit();
}
addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));

// unpack returns what a template holds in gzip and base64.
function unpack(template) {
  const packed = Uint8Array.from(atob(template.content.textContent), (c) => c.charCodeAt(0));
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip")));
}

// Diagrams

// layOut runs in a worker, so that no diagram holds the page up. One that does not fit is tried upright too.
function layOut() {
  const graphviz = Viz.instance();
  onmessage = async ({ data: { id, dot, room } }) => {
    try {
      const viz = await graphviz;
      const draw = (rankdir) => viz.renderString(dot, { format: "svg", graphAttributes: { rankdir } });
      const size = (svg, side) => Number(svg.match(`${side}="([0-9.]+)`)[1]);
      const excess = (svg) => Math.max(size(svg, "width") / room, size(svg, "height") / 700);
      let svg = draw("LR");
      if (excess(svg) > 1) svg = [svg, draw("TB")].sort((a, b) => excess(a) - excess(b))[0];
      postMessage({ id, svg, width: size(svg, "width") });
    } catch (error) {
      postMessage({ id, failure: String(error) });
    }
  };
}

async function draw(figures) {
  const graphviz = await unpack(document.querySelector("#graphviz")).blob();
  const worker = new Worker(URL.createObjectURL(new Blob([graphviz, `;(${layOut})()`], { type: "text/javascript" })));
  let left = figures.length;
  worker.onmessage = ({ data: { id, svg, width, failure } }) => {
    if (--left === 0) worker.terminate();
    if (failure) {
      figures[id].firstChild.textContent = `This diagram could not be drawn: ${failure}`;
      return;
    }
    const picture = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
    for (const title of all("title", picture)) title.remove();
    // It shrinks to fit while it can be read, and then scrolls.
    picture.style.width = `clamp(${0.8 * width}px, 100%, ${1.15 * width}px)`;
    figures[id].replaceChildren(picture);
  };
  const room = document.querySelector("header").offsetWidth;
  figures.forEach((figure, id) => worker.postMessage({ id, dot: figure.dataset.dot, room }));
}

const figures = all(".drawing");
if (figures.length > 0) draw(figures);
