package report

// The decision regions of a gist, with its trials running through them.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/internal/lists"
)

func sumOf(b gist.Bound) gist.Sum {
	if b.Sum == nil {
		return alone(b.Sensor)
	}
	return b.Sum
}

// regionCharts draws the states as a plane if two numbers decide them, and otherwise over time, for
// each of the first few sensors and sums that they are cut on.
func regionCharts(d gist.Description, atlas gist.Atlas) (charts []Block) {
	const most = 6
	var cutOn, sensors []string
	cuts, symbolic := map[string][]gist.Bound{}, false
	for _, s := range d.States {
		for _, b := range s.Bounds {
			symbolic = symbolic || b.Relation == "=" || b.Relation == "!="
			if b.Relation != "<" {
				continue
			}
			cutOn, cuts[b.Sensor] = lists.Including(cutOn, b.Sensor), append(cuts[b.Sensor], b)
			for _, term := range sumOf(b) {
				sensors = lists.Including(sensors, term.Sensor)
			}
		}
	}
	if len(atlas.Trials) == 0 {
		return nil
	} else if len(sensors) == 2 && !symbolic {
		return []Block{plane(d, atlas, sensors[0], sensors[1])}
	}
	for _, sensor := range cutOn[:min(len(cutOn), most)] {
		charts = append(charts, overTime(d, atlas, cuts[sensor]))
	}
	if len(cutOn) > most {
		charts = append(charts, aside("Left out: "+list(cutOn[most:])+"."))
	}
	return charts
}

// plane draws each state as the polygon that its bounds leave of the frame, tinted by its controller.
func plane(d gist.Description, atlas gist.Atlas, x, y string) chart {
	const tints, smallest = 5, 0.02 // of the frame's width or height, for a label
	c := chart{XTitle: readable(x), YTitle: readable(y), x: nothing, y: nothing}
	var trails [][]point
	for _, t := range atlas.Trials {
		across, up := trail(t, alone(x)), trail(t, alone(y))
		for i := range up {
			up[i].x = across[i].y
		}
		trails = append(trails, up)
	}
	c.draw("trails", 0, trails...)
	c.fit()
	var controllers []string
	for i, s := range d.States {
		outline := box(c.x, c.y)
		for _, b := range s.Bounds {
			outline = clip(outline, func(p point) (excess float64) {
				for _, term := range sumOf(b) {
					excess += term.Weight * map[string]float64{x: p.x, y: p.y}[term.Sensor]
				}
				if b.Relation == "<" {
					return excess - b.Number
				}
				return b.Number - excess
			})
		}
		controllers = lists.Including(controllers, s.Controller)
		c.draw("region", (slices.Index(controllers, s.Controller)+1)%tints+1, outline)
		var middle tag
		across, up := nothing, nothing
		for _, p := range outline {
			middle.X, middle.Y = middle.X+c.x.share(p.x)/share(len(outline)), middle.Y+c.y.share(p.y)/share(len(outline))
			across, up = across.with(float64(c.x.share(p.x))), up.with(float64(c.y.share(p.y)))
		}
		middle.Text = stateName(d, i)
		if min(across.half(), up.half()) > smallest {
			c.Labels = append(c.Labels, middle)
		}
	}
	slices.Reverse(c.Marks) // the trials on top
	c.Legend = []key{{Kind: "trails", Name: "a trial"}}
	return c
}

// clip returns the part of a convex outline where a linear function is at most 0.
func clip(outline []point, excess func(point) float64) (kept []point) {
	for i, p := range outline {
		next := outline[(i+1)%len(outline)]
		here, there := excess(p), excess(next)
		if here <= 0 {
			kept = append(kept, p)
		}
		if here*there < 0 {
			way := here / (here - there)
			kept = append(kept, point{p.x + way*(next.x-p.x), p.y + way*(next.y-p.y)})
		}
	}
	return kept
}

func stateName(d gist.Description, s int) string {
	return fmt.Sprint(s+1, ". ", shortened(d.States[s].Controller))
}

// overTime draws the trials on one sensor or sum, and names the states between each two of its cuts.
// Where that is one state, it shades the ticks by which the goal is out of reach.
func overTime(d gist.Description, atlas gist.Atlas, cuts []gist.Bound) chart {
	const thinnest, farthest = 0.06, 5 // of the height, for a label; of the trials' length, for a deadline
	sensor := cuts[0].Sensor
	c := chart{XTitle: "steps into the trial", YTitle: readable(sensor), y: nothing}
	var trails [][]point
	for _, t := range atlas.Trials {
		trails = append(trails, trail(t, sumOf(cuts[0])))
	}
	c.draw("trails", 0, trails...)
	c.fit()
	var edges []float64
	for _, cut := range cuts {
		room := cmp.Or(c.y.with(cut.Number).half()/4, 1)
		edges, c.y = append(edges, cut.Number), c.y.with(cut.Number-room).with(cut.Number+room)
	}
	edges = slices.Compact(slices.Sorted(slices.Values(append(edges, c.y.low, c.y.high))))

	var late [][]point
	frame := span{0, farthest * c.x.high}
	for i, high := range edges[1:] {
		zone := span{edges[i], high}
		var numbers []string
		within := 0
		for s, state := range d.States {
			if extent(state, sensor).holds(zone.low + zone.half()) {
				numbers, within = append(numbers, fmt.Sprint(s+1)), s
			}
		}
		name := "states " + strings.Join(abridge(numbers, 8), ", ")
		if len(numbers) == 1 {
			name = stateName(d, within)
		}
		if line := atlas.Deadlines[within]; len(numbers) == 1 && line != nil {
			due := deadline(*line, sensor, atlas.Trials)
			if last := max(due(zone.low), due(zone.high)); last < frame.high {
				c.x, late = c.x.with(1.05*last), append(late, clip(box(frame, zone), func(p point) float64 { return due(p.y) - p.x }))
			}
		}
		if c.y.share(zone.high)-c.y.share(zone.low) >= thinnest {
			c.Labels = append(c.Labels, tag{0.99, c.y.share(zone.low + zone.half()), name})
		}
		if i > 0 {
			c.draw("level", 0, []point{{frame.low, zone.low}, {frame.high, zone.low}})
		}
	}
	c.XTicks, c.YTicks = c.x.ticks(7), c.y.ticks(6)
	c.Legend = []key{{Kind: "trails", Name: "a trial"}, {Kind: "level", Name: "the edge of a state"}}
	c.draw("late", 0, late...)
	if late != nil {
		c.Legend = append(c.Legend, key{Kind: "late", Name: "too late to reach the goal"})
	}
	return c
}

// deadline returns the last good tick at each value of a sensor. If another sensor decides it, that is
// taken at the kindest value that it had in the trials.
func deadline(line gist.Deadline, sensor string, trials []gist.Trajectory) func(float64) float64 {
	if line.Sensor == sensor || line.Slope == 0 {
		return func(x float64) float64 { return line.Tick + line.Slope*x }
	}
	ticks := nothing
	for _, t := range trials {
		for _, x := range t[line.Sensor] {
			ticks = ticks.with(line.Tick + line.Slope*x)
		}
	}
	return func(float64) float64 { return max(ticks.high, 0) }
}
