
// One column over the period in view, on uPlot. viewer.go describes the data.

// make returns an element. Text among its children stays text.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const colour = (name, alpha = "") => getComputedStyle(document.documentElement).getPropertyValue(name).trim() + alpha;
const spell = (x) => String(Number(x.toPrecision(12)));
const AXIS_FONT = "11px system-ui, sans-serif";
const RIGHT_MARGIN = 40; // for half of the last label

// after returns the first place in a sorted list that holds more than x.
function after(sorted, x) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] > x) high = middle;
    else low = middle + 1;
  }
  return low;
}

function nearest(sorted, x) {
  const next = Math.min(after(sorted, x), sorted.length - 1);
  return next > 0 && x - sorted[next - 1] <= sorted[next] - x ? next - 1 : next;
}

// inView returns a track's buckets in a period and just beside it, with a null in each gap.
function inView(track, [from, to]) {
  const [breaks, buckets] = [new Set(track.breaks), []];
  const end = Math.min(after(track.x, to) + 1, track.x.length);
  for (let i = Math.max(after(track.x, from) - 1, 0); i < end; i++) {
    if (buckets.length > 0 && breaks.has(i)) buckets.push(null);
    buckets.push(i);
  }
  return buckets;
}

// usualRange returns the range of some numbers, but for a few that lie so far out that they would flatten the rest.
function usualRange(numbers) {
  const sorted = Float64Array.from(numbers.filter((x) => x !== null)).sort();
  if (sorted.length === 0) return [0, 1];
  const few = sorted.length < 8 ? 0 : Math.ceil(sorted.length / 50);
  const [low, high] = [sorted[few], sorted.at(-1 - few)];
  const usual = high > low ? sorted.filter((x) => x >= low - 4 * (high - low) && x <= high + 4 * (high - low)) : sorted;
  return [usual[0], usual.at(-1)];
}

// movingMean smooths some numbers, and leaves their gaps.
function movingMean(numbers, reach) {
  return numbers.map((x, i) => {
    const near = x === null ? [] : numbers.slice(Math.max(i - reach, 0), i + reach + 1).filter((y) => y !== null);
    return near.length > 0 ? near.reduce((a, b) => a + b) / near.length : null;
  });
}

// A Lane draws a column's values, or its departures from what was expected.
class Lane {
  constructor(viewer, name, departures) {
    Object.assign(this, { viewer, name, departures });
    this.levels = Object.hasOwn(viewer.data.levels, name) ? viewer.data.levels[name].toSorted((a, b) => a - b) : [];
    this.readout = make("output");
    this.box = make("div", { className: "plot", role: "img", ariaLabel: `${name} over time` });
    this.remark = make("small");
    this.buttons = make("span");
    const heading = make("div", { className: "name" }, make("b", {}, name), this.remark, this.readout, this.buttons);
    this.element = make("div", { className: "lane" }, heading, this.box);
  }

  remarks() {
    const { data, incident } = this.viewer;
    return [
      this.departures && "against what was expected, with its running mean",
      this.lane.hidden && "inferred",
      !this.departures && this.levels.length > 0 && `controls switch at ${this.levels.join(", ")}`,
      data.mixed && incident && this.track === data.whole && "of all episodes",
    ].filter(Boolean);
  }

  // show draws the period that the viewer has in view.
  show() {
    Object.assign(this, this.viewer.source(this.name));
    this.remark.textContent = this.remarks().join("; ");
    this.buckets = inView(this.track, this.viewer.period);
    const x = this.buckets.map((i, k) => this.track.x[i ?? this.buckets[k - 1]]);
    const ends = (spans) => [spans?.low, spans?.high ?? spans?.low].map((end) => this.buckets.map((i) => end?.[i] ?? null));
    const [low, high] = ends(this.departures ? this.lane.departures : this.lane.values);
    const [floor, ceiling] = this.departures ? [-1, 1].map((limit) => this.buckets.map((i) => (i === null ? null : limit))) : ends(this.lane.allowed);
    this.seen = { low, high };
    this.range = this.chooseRange(low.concat(high), floor.concat(ceiling));
    const clamp = (numbers) => numbers.map((y) => (y === null ? null : Math.min(Math.max(y, this.range[0]), this.range[1])));
    const mean = this.departures ? movingMean(clamp(low.map((y, k) => (y === null ? null : (y + high[k]) / 2))), 7) : x.map(() => null);

    this.box.querySelector(".keys")?.remove();
    this.keys = this.lane.symbols?.map((symbol) => make("div", {}, symbol));
    // Short symbols stand in the gutter, and long ones above their bars.
    this.beside = this.lane.symbols?.every((symbol) => symbol.length <= 10);
    if (this.beside) this.viewer.makeRoom(this.lane.symbols);
    if (this.keys) this.box.append(make("div", { className: this.beside ? "keys beside" : "keys" }, ...this.keys));
    const size = { width: this.viewer.width, height: this.keys ? Math.max(this.box.querySelector(".keys").offsetHeight, 16) : this.departures ? 132 : this.lane.measured ? 96 : 44 };
    this.plot ??= new uPlot({ ...size, ...this.options() }, [], this.box);
    this.plot.batch((plot) => {
      plot.setData([x, ...[floor, ceiling, low, high, mean].map(clamp)]);
      plot.setSize(size);
    });
  }

  // chooseRange lets the limits widen the values' range only a little.
  chooseRange(values, limits) {
    let [low, high] = usualRange(values);
    if (this.departures) {
      const reach = Math.min(Math.max(-low, high, 1.2), 4) * 1.1;
      return [-reach, reach];
    }
    const [floor, ceiling] = limits.some((y) => y !== null) ? usualRange(limits) : [low, high];
    const room = (high - low) / 2 || ceiling - floor || Math.abs(low) / 10 || 1;
    [low, high] = [Math.min(low, Math.max(floor, low - room)), Math.max(high, Math.min(ceiling, high + room))];
    const margin = (high - low) / 12 || room;
    return [low - margin, high + margin];
  }

  options() {
    const pen = (alpha) => () => colour(this.lane.hidden ? "--unseen" : "--data", alpha);
    const paths = this.lane.measured ? uPlot.paths.linear() : uPlot.paths.stepped({ align: 1 });
    const lonely = (plot, series) => plot.data[series].flatMap((y, k, all) => (y !== null && all[k - 1] == null && all[k + 1] == null ? [k] : []));
    const limit = { width: 0, points: { show: false } };
    const value = { stroke: pen(this.departures ? "80" : ""), width: 1.2, paths, points: { show: false, filter: lonely, size: 3, fill: pen() } };
    const words = { "-1": "limit", 0: "usual", 1: "limit" };
    const y = { font: AXIS_FONT, stroke: () => colour("--faint"), grid: { show: false }, ticks: { show: false }, space: 24, size: () => this.viewer.gutter };
    y.values = (_, splits) => this.viewer.makeRoom(splits.map((at) => (this.keys ? "" : this.departures ? words[at] : spell(at))));
    if (this.departures) y.splits = [-1, 0, 1];
    else if (!this.lane.measured) y.splits = () => [...new Set(usualRange(this.seen.low.concat(this.seen.high)))];
    return this.viewer.options({
      scales: { y: { range: () => this.range } },
      axes: [{ size: 0, values: () => [] }, y],
      padding: [6, RIGHT_MARGIN, 6, 0],
      series: [{}, limit, limit, value, value, { stroke: () => colour("--ink"), width: 1.5, points: { show: false } }],
      bands: [{ series: [2, 1], fill: () => colour("--expected") }, { series: [4, 3], fill: pen("80") }],
      hooks: {
        drawClear: [(plot) => this.paint(plot, () => this.viewer.shade(plot))],
        draw: [(plot) => this.paint(plot, () => [this.drawBars, this.drawLevels, this.drawWild, this.drawFaults].forEach((draw) => draw.call(this, plot, plot.ctx, uPlot.pxRatio)))],
        setCursor: [(plot) => this.tell(plot)],
      },
    });
  }

  // paint runs some drawing within the period in view.
  paint({ ctx, bbox }, draw) {
    ctx.save();
    ctx.beginPath();
    ctx.rect(bbox.left - 3, 0, bbox.width + 6, ctx.canvas.height);
    ctx.clip();
    draw();
    ctx.restore();
  }

  barTop(bar) {
    return this.keys[bar].offsetTop + this.keys[bar].offsetHeight - (this.beside ? 11 : 8);
  }

  drawBars(plot, ctx, ratio) {
    ctx.fillStyle = colour(this.lane.hidden ? "--unseen" : "--data");
    const left = (i) => Math.round(plot.valToPos(this.track.x[i], "x", true));
    this.keys?.forEach((_, bar) => {
      this.buckets.forEach((i, k) => {
        if (i === null || !(this.lane.shows[i] & (1 << bar))) return;
        const next = this.buckets[k + 1] ?? i;
        ctx.fillRect(left(i), this.barTop(bar) * ratio, next > i ? Math.max(left(next) - left(i), 1) : 4 * ratio, 6 * ratio);
      });
    });
  }

  drawLevels(plot, ctx, ratio) {
    ctx.beginPath();
    for (const level of this.departures ? [0] : this.keys ? [] : this.levels) {
      ctx.moveTo(plot.bbox.left, plot.valToPos(level, "y", true));
      ctx.lineTo(plot.bbox.left + plot.bbox.width, plot.valToPos(level, "y", true));
    }
    Object.assign(ctx, { strokeStyle: colour("--faint"), lineWidth: ratio });
    ctx.setLineDash([4 * ratio, 4 * ratio]);
    ctx.stroke();
  }

  // drawWild points at the values that lie beyond the lane.
  drawWild(plot, ctx, ratio) {
    ctx.beginPath();
    plot.data[0].forEach((x, k) => {
      const side = this.seen.low[k] === null ? 0 : this.seen.high[k] > this.range[1] ? 1 : this.seen.low[k] < this.range[0] ? -1 : 0;
      if (side === 0) return;
      const [left, top] = [plot.valToPos(x, "x", true), plot.valToPos(this.range[(side + 1) / 2], "y", true)];
      ctx.moveTo(left - 4 * ratio, top);
      ctx.lineTo(left + 4 * ratio, top);
      ctx.lineTo(left, top - 6 * ratio * side);
    });
    ctx.fillStyle = colour("--ink");
    ctx.fill();
  }

  drawFaults(plot, ctx, ratio) {
    const faults = new Set(this.lane.faults);
    ctx.beginPath();
    this.buckets.forEach((i, k) => {
      if (!faults.has(i)) return;
      const { low, high = low } = this.lane.departures ?? { low: [] };
      const y = plot.data[high[i] > -low[i] ? 4 : 3][k] ?? this.range[0];
      const bar = Math.max(31 - Math.clz32(this.lane.shows?.[i]), 0);
      const [left, top] = [plot.valToPos(this.track.x[i], "x", true), this.keys ? (this.barTop(bar) + 3) * ratio : plot.valToPos(y, "y", true)];
      ctx.moveTo(left, top);
      ctx.arc(left, top, (this.keys ? 4 : 2.25) * ratio, 0, 2 * Math.PI);
    });
    ctx.fillStyle = colour("--alarm");
    ctx.fill();
  }

  // tell words what lies under the pointer.
  tell(plot) {
    const i = plot.cursor.left >= 0 ? nearest(this.track.x, plot.posToVal(plot.cursor.left, "x")) : null;
    this.viewer.tell(this.track, i);
    const range = (spans) => (spans?.low[i] == null ? "" : [...new Set([spans.low[i], (spans.high ?? spans.low)[i]])].join(" to "));
    const seen = this.lane.symbols?.filter((_, bar) => this.lane.shows[i] & (1 << bar)).join(", ") ?? range(this.lane.values);
    const allowed = range(this.lane.allowed);
    this.readout.textContent = i === null || this.departures ? "" : (seen || "no value") + (allowed && `, expected ${allowed}`);
  }
}
