
// The list of incidents: its filters, and what an incident shows once it is open.

// onFirstOpen runs a function when a fold is first open.
function onFirstOpen(fold, fill) {
  const toggled = () => {
    if (!fold.open) return;
    fold.removeEventListener("toggle", toggled);
    fill();
  };
  fold.addEventListener("toggle", toggled);
  toggled();
}

// listFindings gives all of an incident's in order, with a rule only where it is new to its column.
function listFindings({ findings, size }) {
  const rules = new Map();
  const items = findings.map(([place, column, expected, seen, rule]) => {
    const item = make("li", {}, `${place}, `, make("b", {}, column), `: expected ${expected}, saw `, make("b", {}, seen));
    if (rules.get(column) !== rule) item.append(make("small", {}, `Rule: ${rule}`));
    rules.set(column, rule);
    return item;
  });
  const about = findings.length === size ? `All ${size}, as they came:` : `This page holds ${findings.length} of its ${size}. Check this period alone, with --since and --until, for more.`;
  return [make("p", { className: "aside" }, about), make("ul", { className: "findings" }, ...items)];
}

function setUpIncidents(list, data, timeline) {
  const FEW = 10;
  const { incidents } = data;
  all(".incident", list).forEach((element, k) => {
    Object.assign(incidents[k], { element, summary: element.querySelector(".says b").textContent });
    onFirstOpen(element, () => {
      const figure = make("figure", { className: "viewer" });
      element.querySelector(".story").prepend(figure);
      new Viewer(figure, data, incidents[k]);
    });
    const more = element.querySelector(".more");
    if (more) onFirstOpen(more, () => more.append(...listFindings(incidents[k])));
  });

  const counts = new Map();
  for (const name of incidents.flatMap((incident) => incident.columns)) counts.set(name, (counts.get(name) ?? 0) + 1);
  const names = [...counts.keys()].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  const column = make("select", { className: "filter", ariaLabel: "Column with findings" }, new Option("Any column", ""), ...names.map((name) => new Option(`${name} (${counts.get(name)})`, name)));
  const order = make("select", { ariaLabel: "Order" }, new Option("Largest first", ""), new Option("Earliest first", "1"), new Option("Latest first", "-1"));
  const filters = make("div", { id: "filters", className: "controls" });
  const [status, rest] = [make("span", { role: "status" }), make("button", {})];
  let [period, shown] = [[NaN, NaN], FEW];

  const inOrder = () => incidents.toSorted((a, b) => order.value * (a.times[0] - b.times[0]));
  const refresh = () => {
    const passing = [];
    for (const incident of inOrder()) {
      incident.filtered = (column.value !== "" && !incident.columns.includes(column.value)) || incident.times[1] < period[0] || incident.times[0] > period[1];
      if (!incident.filtered) passing.push(incident);
      incident.element.classList.toggle("filtered", incident.filtered);
      incident.element.classList.toggle("surplus", passing.length > shown && !incident.element.open);
    }
    filters.classList.toggle("used", passing.length < incidents.length);
    status.textContent = passing.length < incidents.length ? `${passing.length} of ${incidents.length} incidents pass the filters.` : "";
    Object.assign(rest, { hidden: passing.length <= shown, textContent: `Show ${passing.length - shown} more` });
  };
  const fields = new Clock(data.clock).fields(() => incidents[0].times[0], (ends) => {
    period = ends;
    refresh();
    if (data.axis === (data.clock ?? "rows")) timeline.choose(ends);
    else timeline.show();
  });
  column.onchange = () => {
    refresh();
    timeline.add(column.value);
    timeline.show();
  };
  order.onchange = () => {
    list.append(...inOrder().map((incident) => incident.element));
    refresh();
  };
  rest.onclick = () => {
    shown = Infinity;
    refresh();
  };
  filters.append(column, ...fields.labels, order);
  if (incidents.length > 1) list.before(filters);
  list.after(make("div", { className: "controls" }, rest, status));
  refresh();
  timeline.show();
}

for (const figure of all(".viewer")) {
  const data = await unpack(figure.querySelector("template")).json();
  figure.querySelector("p").remove();
  const viewer = new Viewer(figure, data);
  if (data.incidents) setUpIncidents(document.querySelector("#incidents"), data, viewer);
}
