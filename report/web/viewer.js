
// Lanes over one period, which the reader can zoom and pan.

// A Clock writes and reads the times of one kind of clock, in seconds of the log's local time. With no kind they are lines.
class Clock {
  constructor(kind) {
    this.kind = kind;
    this.example = { dates: "YYYY-MM-DD hh:mm", hours: "hh:mm", numbers: "time" }[kind] ?? "line";
  }

  write(time) {
    if (this.kind !== "dates" && this.kind !== "hours") return spell(time);
    const text = new Date(time * 1000).toISOString().replace("T", " ").replace(/(:00)?\.000Z|Z/, "");
    return this.kind === "dates" ? text : text.slice(11);
  }

  // read returns the first and last time that a text stands for, or NaN. An hour alone is on the day of another time.
  read(text, beside) {
    if (this.kind !== "dates" && this.kind !== "hours") return [Number(text), Number(text)];
    const match = text.trim().match(/^(?:(\d{4})-(\d\d?)(?:-(\d\d?))?)?[ T]?(?:(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?)?$/);
    if (!match) return [NaN, NaN];
    const [year, month, day, hour, minute, second] = match.slice(1).map((part) => part && Number(part));
    const midnight = year ? Date.UTC(year, month - 1, day ?? 1) / 1000 : Math.floor(beside / 86400) * 86400;
    if (hour !== undefined) return Array(2).fill(midnight + 3600 * hour + 60 * minute + (second ?? 0));
    return [midnight, (day ? midnight + 86400 : Date.UTC(year, month) / 1000) - 1];
  }

  // fields returns inputs for the two ends of a period. They call back with those ends, which are NaN where empty.
  fields(beside, changed) {
    const inputs = [0, 1].map(() => make("input", { placeholder: this.example, autocomplete: "off", spellcheck: false }));
    const change = () => changed(inputs.map((input, end) => {
      const time = input.value.trim() ? this.read(input.value, beside())[end] : NaN;
      input.ariaInvalid = Number.isNaN(time) && input.value.trim() !== "";
      return time;
    }));
    for (const input of inputs) input.addEventListener("change", change);
    return { inputs, labels: inputs.map((input, end) => make("label", {}, [this.kind ? "From " : "From line ", "to "][end], input)) };
  }
}

let viewers = 0;

class Viewer {
  // A viewer of the whole log has no incident. One without logs is a small picture, with no controls.
  constructor(figure, data, incident) {
    Object.assign(this, { data, incident, gutter: 48, width: 0, lanes: [], sync: `viewer${viewers++}` });
    const { x, lanes } = data.whole;
    this.clock = new Clock(data.axis === "rows" ? undefined : data.axis);
    this.step = (x.at(-1) - x[0]) / x.length / data.whole.width || 1; // from one row to the next
    this.bounds = [x[0], Math.max(x.at(-1) + this.step * data.whole.width, ...(data.incidents ?? []).map((i) => i.to))];
    this.home = incident ? this.around(incident) : this.bounds;
    this.period = this.home;

    this.pins = make("div", { className: "pins", hidden: !data.incidents });
    this.list = make("div", { className: "lanes" });
    this.axis = make("div", { className: "plot", hidden: !data.logs });
    this.place = make("div", { className: "aside hint", hidden: !data.logs });
    figure.prepend(...(data.logs ? [this.controls()] : []), this.pins, this.list, this.axis, this.place);
    const first = lanes.slice(0, data.shown).map((lane) => lane.name);
    for (const name of incident?.lanes.length > 0 ? incident.lanes : first) this.add(name, name === incident?.columns[0]);

    this.list.addEventListener("dblclick", () => this.view(this.home));
    this.list.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.show());
    const fit = () => {
      const look = `${figure.clientWidth} ${colour("--ink")}`;
      this.width = figure.clientWidth;
      if (look !== this.look) this.show();
      this.look = look;
    };
    keepFitted(figure, fit);
    fit();
  }

  // around returns the period in which an incident is first seen.
  around({ from, to, rows }) {
    if (rows && (this.data.mixed || rows.x.at(-1) >= to)) return this.periodOf(rows);
    const { x, width } = this.data.whole;
    const [first, last] = [nearest(x, from), nearest(x, to)];
    const margin = Math.ceil(Math.max((last - first) / 2, 40 / width));
    return [x[first - margin] ?? this.bounds[0], x[last + margin] ?? this.bounds[1]];
  }

  periodOf(rows) {
    return [rows.x[0], rows.x.at(-1) + this.step];
  }

  // source returns the finest track that has a column over all the period in view.
  source(name) {
    const incidents = this.data.mixed ? [this.incident] : (this.data.incidents ?? []);
    const covers = (rows) => rows && this.periodOf(rows)[0] <= this.period[0] && this.period[1] <= this.periodOf(rows)[1];
    for (const track of [...incidents.map((i) => i?.rows).filter(covers), this.data.whole, this.incident?.rows]) {
      const lane = track?.lanes.find((lane) => lane.name === name);
      if (lane) return { track, lane };
    }
  }

  controls() {
    const button = (text, ariaLabel, onclick) => make("button", { ariaLabel, title: ariaLabel, onclick }, text);
    this.fields = this.clock.fields(() => this.timeAt(this.period[0]), (ends) => this.choose(ends));
    this.chooser = make("select", { ariaLabel: "Add a column", onchange: () => this.add(this.chooser.value) || this.show() });
    return make("div", { className: "controls" },
      make("span", {}, button("‹", "Earlier", () => this.pan(-0.5)), " ", button("›", "Later", () => this.pan(0.5)), " ",
        button("+", "Zoom in", () => this.zoom(0.5)), " ", button("−", "Zoom out", () => this.zoom(2))),
      ...this.fields.labels,
      button(this.incident ? "Incident" : "All", this.incident ? "Back to the incident" : "The whole log", () => this.view(this.home)),
      this.chooser);
  }

  // add gives a column a lane, and perhaps another for its departures.
  add(name, departures) {
    if (!this.source(name) || this.lanes.some((lane) => lane.name === name)) return;
    const lane = new Lane(this, name, false);
    this.lanes.push(lane);
    this.list.append(lane.element);
    if (!this.data.logs) return;
    const toggle = () => {
      if (this.remove((other) => other.name === name && other.departures)) return;
      const twin = new Lane(this, name, true);
      this.lanes.push(twin);
      lane.element.after(twin.element);
    };
    if (this.source(name).lane.departures) {
      lane.buttons.append(make("button", { onclick: () => toggle() || this.show() }, "against expected"));
      if (departures) toggle();
    }
    lane.buttons.append(make("button", { ariaLabel: `Hide ${name}`, onclick: () => this.remove((other) => other.name === name) && this.show() }, "×"));
  }

  // remove reports whether any lane was chosen.
  remove(chosen) {
    const gone = this.lanes.filter(chosen);
    for (const lane of gone) {
      lane.plot?.destroy();
      lane.element.remove();
    }
    this.lanes = this.lanes.filter((lane) => !chosen(lane));
    return gone.length > 0;
  }

  view([from, to]) {
    const length = Math.min(Math.max(to - from, 4 * this.step), this.bounds[1] - this.bounds[0]);
    from = Math.min(Math.max(from, this.bounds[0]), this.bounds[1] - length);
    this.period = [from, from + length];
    this.show();
  }

  // choose views the period between two times or lines, of which NaN is the log's own end.
  choose(ends) {
    const { x, times, lines } = this.data.whole;
    const place = (time) => (this.clock.kind ? time + x[nearest(times, time)] - times[nearest(times, time)] : x[nearest(lines, time)]);
    const [from, to] = ends.map((time, end) => (Number.isNaN(time) ? this.bounds[end] : place(time)));
    this.view(from < to ? [from, to] : [from, from + this.period[1] - this.period[0]]);
  }

  pan(share) {
    this.view(this.period.map((x) => x + share * (this.period[1] - this.period[0])));
  }

  zoom(times, share = 0.5) {
    const pivot = this.period[0] + share * (this.period[1] - this.period[0]);
    this.view(this.period.map((x) => pivot + times * (x - pivot)));
  }

  // wheel leaves a plain turn to scroll the page. A pinch comes as a turn with Ctrl.
  wheel(event) {
    const room = this.width - this.gutter - RIGHT_MARGIN;
    if (event.ctrlKey) this.zoom(1.25 ** Math.sign(event.deltaY), (event.clientX - this.list.getBoundingClientRect().left - this.gutter) / room);
    else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.pan((event.deltaX || event.deltaY) / room);
    else return;
    event.preventDefault();
  }

  // timeAt returns the local time at a place on the axis, or the line if that is of rows.
  timeAt(at) {
    const { x, times, lines } = this.incident?.rows ?? this.data.whole;
    if (this.clock.kind) return at + times[nearest(x, at)] - x[nearest(x, at)];
    const whole = this.data.whole;
    const i = nearest(whole.x, at);
    return x[nearest(x, at)] === at ? lines[nearest(x, at)] : whole.lines[i] + Math.round(at - whole.x[i]) * (whole.width > 1);
  }

  show() {
    if (this.width === 0) return;
    const gutter = this.gutter;
    this.list.style.setProperty("--gutter", `${gutter}px`);
    for (const lane of this.lanes) lane.show();
    if (this.gutter > gutter) return this.show();
    if (!this.data.logs) return;
    this.showAxis();
    this.showPins();
    const grain = this.clock.kind === "numbers" ? 10 ** Math.floor(Math.log10(this.step)) : this.clock.kind && this.step > 30 ? 60 : 1;
    this.fields.inputs.forEach((input, end) => (input.value = this.clock.write(Math.round(this.timeAt(this.period[end]) / grain) * grain)));
    const others = this.data.whole.lanes.filter(({ name }) => !this.lanes.some((lane) => lane.name === name));
    this.chooser.replaceChildren(new Option("Add a column", ""), ...others.map(({ name }) => new Option(name)));
    this.chooser.hidden = others.length === 0;
    this.tell();
  }

  showAxis() {
    const size = { width: this.width, height: 36 };
    const axes = [{ size: 34, values: (_, splits) => this.labels(splits) }, { size: () => this.gutter, values: () => [], grid: { show: false }, ticks: { show: false } }];
    this.axisPlot ??= new uPlot({ ...size, ...this.options({ scales: { y: { range: [0, 1] } }, axes, padding: [0, RIGHT_MARGIN, 0, 0], series: [{}, {}] }) }, [], this.axis);
    this.axisPlot.batch((plot) => {
      plot.setData([this.period, [null, null]]);
      plot.setSize(size);
    });
  }

  // labels names each day only once.
  labels(splits) {
    if (!this.clock.kind) return splits.map((at) => `line\n${this.timeAt(at)}`);
    const parts = splits.map((at) => this.clock.write(this.timeAt(at)).split(" "));
    if (this.clock.kind !== "dates" || parts.every(([, hour]) => hour === "00:00")) return parts.map(([first]) => first);
    return parts.map(([day, hour], k) => (day === parts[k - 1]?.[0] ? hour : `${hour}\n${day}`));
  }

  // showPins numbers the largest incidents in view, as long as those stay apart.
  showPins() {
    const [from, to] = this.period;
    const taken = [];
    this.pins.replaceChildren(...(this.data.incidents ?? []).flatMap((incident, k) => {
      const share = ((Math.max(incident.from, from) + Math.min(incident.to, to)) / 2 - from) / (to - from);
      const left = this.gutter + share * (this.width - this.gutter - RIGHT_MARGIN);
      if (!this.shades(incident) || taken.some((other) => Math.abs(other - left) < 32)) return [];
      taken.push(left);
      return [make("a", { className: "rank", href: `#incident-${k + 1}`, title: incident.summary, ariaLabel: incident.summary, style: `left:${left}px` }, k + 1)];
    }));
  }

  shades(incident) {
    const own = this.data.mixed && this.incident ? incident === this.incident : !incident.filtered;
    return own && incident.to >= this.period[0] && incident.from <= this.period[1];
  }

  shade(plot) {
    plot.ctx.fillStyle = colour("--alarm", "1f");
    plot.ctx.beginPath();
    for (const { from, to } of this.data.incidents?.filter((incident) => this.shades(incident)) ?? []) {
      const [left, right] = [from, to].map((x) => plot.valToPos(x, "x", true));
      plot.ctx.rect(left - 2 * uPlot.pxRatio, 0, right - left + 4 * uPlot.pxRatio, plot.ctx.canvas.height);
    }
    plot.ctx.fill();
  }

  // makeRoom widens the gutter for some labels, and returns them.
  makeRoom(labels) {
    this.gutter = Math.max(this.gutter, ...labels.map((label) => 7 * label.length + 10));
    return labels;
  }

  // tell says where the pointer is, or else how to use the viewer.
  tell(track, i) {
    if (i == null) {
      this.place.textContent = `A dot is a finding${this.lanes.some(({ lane }) => lane?.allowed) ? ", and green is what was expected" : ""}. Drag to zoom; scroll with Shift to pan, or with Ctrl to zoom.`;
      return;
    }
    const time = track.times[i] === null ? [] : [new Clock(this.data.clock).write(track.times[i])];
    const log = this.data.logs?.length > 1 ? [this.data.logs[track.logs[i]]] : [];
    this.place.textContent = [...time, ...log, `line ${track.lines[i]}`].join(" · ") + (track.width > 1 ? `, and the next ${track.width - 1}` : "");
  }

  // options completes those of a plot with what all of the viewer's share.
  options({ scales, axes: [x, y], hooks, ...own }) {
    const timed = this.clock.kind === "dates" || this.clock.kind === "hours";
    const zoom = (plot) => {
      const { left, width } = plot.select;
      plot.setSelect({ left: 0, width: 0 }, false);
      if (width > 4) this.view([left, left + width].map((at) => plot.posToVal(at, "x")));
    };
    const shared = { font: AXIS_FONT, stroke: () => colour("--faint"), space: 90, gap: 4, lineGap: 1.25, ticks: { show: false }, grid: { show: Boolean(this.data.logs), stroke: () => colour("--rule"), width: 1 } };
    if (!this.clock.kind) shared.incrs = Array.from({ length: 30 }, (_, k) => [1, 2, 5][k % 3] * 10 ** Math.floor(k / 3));
    return {
      ...own,
      legend: { show: false },
      tzDate: (at) => uPlot.tzDate(new Date(this.timeAt(at) * 1000), "Etc/UTC"),
      scales: { ...scales, x: { time: timed, range: () => this.period } },
      axes: [{ ...shared, ...x }, y],
      cursor: { y: false, points: { show: false }, drag: { setScale: false }, bind: { dblclick: () => null }, sync: { key: this.sync, filters: { pub: (type) => type === "mousemove" } } },
      hooks: { ...hooks, setSelect: [zoom] },
    };
  }
}
