package report

// A gist on a page: its plan, and the maps and decision regions of the paper's Figure 2.

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/internal/numeric"
)

func aim(d gist.Description) string {
	if d.Goal == "" {
		return "for the most reward"
	}
	return "to reach " + readable(d.Goal)
}

func planClaims(d gist.Description) (all claims) {
	for i, s := range d.States {
		var leads []string
		for _, a := range s.Arcs {
			leads = append(leads, a.Target()+" ("+a.String()+")")
		}
		all = append(all, claim{When: fmt.Sprint(i+1, ". ", readable(s.When())), Then: readable(s.Controller)})
		if leads != nil {
			all[i].Evidence = "leads to " + strings.Join(leads, ", or ")
		}
	}
	return all
}

func planSections(d gist.Description, atlas gist.Atlas) []Block {
	about := "Each state says where the world is, what to do there, and where that leads."
	if d.Imagined {
		about += " The shares and times are those that the learned dynamics foresee."
	}
	blocks := []Block{Heading("Plan"), aside(about), planClaims(d), plans("g", "Plan", d)[0].drawing()}
	for _, name := range slices.Sorted(maps.Keys(d.Steps)) {
		step := slices.DeleteFunc(planSections(d.Steps[name], atlas.Steps[name]), func(b Block) bool { _, is := b.(Heading); return is })
		blocks = append(blocks, Fold{Summary: "Step " + readable(name) + ", " + aim(d.Steps[name]), Blocks: step})
	}
	if regions := regionCharts(d, atlas); regions != nil {
		about := "Each thin line is a trial from training. Where one crosses into another state, the plan decides anew."
		blocks = append(append(blocks, Heading("Decision regions"), aside(about)), regions...)
	}
	if charts := mapCharts(d, atlas); charts != nil {
		const most = 36
		about := "How a sensor changes while a state's controller runs. A run that leaves the band is out of bounds, and the plan decides anew."
		if len(charts) > most {
			about += " Left out: " + amount(len(charts)-most, "more map") + "."
		}
		blocks = append(blocks, Heading("Maps"), aside(about), charts[:min(len(charts), most)])
	}
	return blocks
}

// atlas returns that of a model's gist. A composed one remembers no trials, but its model does.
func atlas(model *piaget.Model) gist.Atlas {
	const trials, longest = 8, 1000
	atlas, columns := model.Gist().Atlas(), model.Layout().Columns()
	if atlas.Trials == nil {
		for _, rows := range stretches(model, trials, longest) {
			trial := gist.Trajectory{}
			for _, row := range rows {
				for c, cell := range row {
					trial[columns[c]] = append(trial[columns[c]], numeric.Parse(cell))
				}
			}
			atlas.Trials = append(atlas.Trials, trial)
		}
	}
	return atlas
}

// trail returns some of a trajectory's points on a weighted sum of its sensors, with the first and last.
func trail(t gist.Trajectory, sum gist.Sum) (points []point) {
	const most = 250
	n := len(t[sum[0].Sensor])
	for i := range min(n, most) {
		tick := i * (n - 1) / max(min(n, most)-1, 1)
		p := point{x: float64(tick)}
		for _, term := range sum {
			if len(t[term.Sensor]) != n {
				return nil
			}
			p.y += term.Weight * t[term.Sensor][tick]
		}
		points = append(points, p)
	}
	return points
}

func alone(sensor string) gist.Sum { return gist.Sum{{Sensor: sensor, Weight: 1}} }

// extent returns the values that a state allows a sensor.
func extent(s gist.State, sensor string) span {
	allowed := span{math.Inf(-1), math.Inf(1)}
	for _, b := range s.Bounds {
		if b.Sensor == sensor && b.Relation == "<" {
			allowed.high = b.Number
		} else if b.Sensor == sensor && b.Relation == ">=" {
			allowed.low = b.Number
		}
	}
	return allowed
}

func mapCharts(d gist.Description, atlas gist.Atlas) (charts grid) {
	for i, s := range d.States {
		for _, m := range s.Maps {
			c := mapChart(m, atlas.Executions[i], extent(s, m.Sensor))
			charts = append(charts, card{stateName(d, i), "where " + readable(s.When()), []Block{c}})
		}
	}
	for _, m := range d.Dynamics {
		charts = append(charts, card{readable(m.Sensor), "changes by itself", []Block{mapChart(m, nil, span{math.Inf(-1), math.Inf(1)})}})
	}
	return charts
}

// mapChart draws a map with the executions behind it. The state's edges are placed as from their mean start.
func mapChart(m gist.Map, executions []gist.Trajectory, allowed span) chart {
	c := chart{XTitle: "steps in the state", YTitle: "change in " + readable(m.Sensor)}
	highs := []point{{}}
	typical := []point{{}}
	lows := []point{{}}
	for _, p := range m.Course {
		x := float64(p.Ticks)
		highs = append(highs, point{x, p.High})
		typical = append(typical, point{x, p.Typical})
		lows = append(lows, point{x, p.Low})
	}
	var trails [][]point
	var start spread
	for _, t := range executions {
		course := t[m.Sensor]
		course = course[:min(len(course), int(typical[len(typical)-1].x*1.5)+2)] // the map says nothing of the rest
		if points := trail(gist.Trajectory{m.Sensor: course}, alone(m.Sensor)); points != nil && numeric.Finite(points[0].y) {
			first := points[0].y
			for i := range points {
				points[i].y -= first
			}
			trails, start = append(trails, points), start.merge(spread{mean: first, n: 1})
		}
	}
	c.draw("band", 0, between(highs, lows))
	c.draw("trails", 0, trails...)
	c.draw("line", 0, typical)
	c.fit()
	c.Legend = []key{{Kind: "line", Name: "typical"}, {Kind: "band", Name: "bounds"}}
	if start.n == 0 {
		return c
	}
	c.Legend = append(c.Legend, key{Kind: "trails", Name: "a run"})
	var beyond [][]point
	for _, zone := range []span{{c.y.low, allowed.low - start.mean}, {allowed.high - start.mean, c.y.high}} {
		if zone.low < zone.high {
			beyond = append(beyond, box(c.x, zone))
		}
	}
	c.draw("beyond", 0, beyond...)
	if beyond != nil {
		c.Legend = append(c.Legend, key{Kind: "beyond", Name: "another state, from a typical start"})
	}
	return c
}

// A spread sums up some numbers.
type spread struct {
	span
	mean float64
	n    int
}

func (s spread) merge(other spread) spread {
	if s.n == 0 {
		return other
	}
	weight := float64(other.n) / float64(s.n+other.n)
	return spread{s.union(other.span), s.mean*(1-weight) + other.mean*weight, s.n + other.n}
}
