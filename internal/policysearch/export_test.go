package policysearch

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/internal/equation"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/regress"
)

// stored returns some dynamics as they come back from the file of a plan.
func stored(l *Learner, d *dynamics) *equation.System {
	var back gist.Gist
	g := must(l.compose(l.plannerState.space.export(&policy{}))).WithPlannedOn(d.system())
	must(0, json.Unmarshal(must(json.Marshal(g.WithoutTrials())), &back))
	return back.PlannedOn()
}

// asLog returns a move as two rows of a log.
func asLog(v *move) *feature.Series {
	var columns [][]float64
	for c, x := range v.row[:len(v.row)-len(v.after)] {
		columns = append(columns, []float64{math.NaN(), x})
		if c < len(v.after) {
			columns[c] = []float64{x, v.after[c]}
		}
	}
	return feature.NewSeries(columns, &experience.Table{Runs: []experience.Run{{To: 2}}})
}

func TestTheSavedEquationsAreThoseOfTheRollouts(t *testing.T) {
	for name, w := range map[string]*plant{"broom": broom(), "room": room()} {
		l := wander(w, 400)
		d := simulate(l, 1).dynamics
		var planned []regress.Relation
		for _, r := range append(slices.Concat(d.changes...), d.reward) {
			planned = append(planned, r.Relation)
		}
		if name == "broom" {
			planned = append(planned, d.endings[0].odds.Relation)
		}
		saved, c := stored(l, d).Equations, newCircuit(planned...)
		if len(saved) != len(planned) {
			t.Fatalf("%s: %d equations for %d relations", name, len(saved), len(planned))
		}
		for _, v := range d.moves() {
			c.set(v.row)
			for i, e := range saved {
				if got, want := e.At(asLog(v), 1), c.get(i); !(math.Abs(got-want) <= 1e-9*(1+math.Abs(want))) {
					t.Fatalf("%s: the saved %s is %v, and a rollout's %v", name, e.Gives, got, want)
				}
			}
		}
	}
}

func TestTheDynamicsAreWordedAsTheWorldIsWritten(t *testing.T) {
	l := wander(wheel(), 600)
	got := explain.Dynamics(stored(l, simulate(l, 1).dynamics))[0]
	if text := got.String(); !strings.Contains(text, "angle changes by -17 * [action = back] + 13") || math.Abs(got.Period-360) > 5 {
		t.Errorf("a wheel that turns by -4 or 13 degrees: %s", text)
	}
	l = wander(tank(), 600)
	got = explain.Dynamics(stored(l, simulate(l, 1).dynamics))[0]
	if width := got.High - got.Low; !slices.Equal(got.Stops, []float64{0}) || math.Abs(width-2*1.96*0.01) > 0.008 {
		t.Errorf("a tank with a floor and noise of 0.01: %s", got)
	}
}

func TestRefusesSavedDynamicsThatReadNoColumn(t *testing.T) {
	l := wander(tank(), 100)
	system := simulate(l, 1).system()
	system.Columns = system.Columns[:1]
	text := must(json.Marshal(must(l.compose(l.plannerState.space.export(&policy{}))).WithPlannedOn(system)))
	if err := json.Unmarshal(text, new(gist.Gist)); err == nil || !strings.Contains(err.Error(), "dynamics") {
		t.Errorf("got %v", err)
	}
}
