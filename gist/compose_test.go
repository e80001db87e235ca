package gist_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/world"
	"github.com/piaget/piaget/world/squad"
)

func do(action string) *gist.Policy { return &gist.Policy{Action: []string{action}} }

func TestAComposedGistIsPrintedSavedAndFollowedExactly(t *testing.T) {
	spec := world.Spec{
		Effectors: []world.Effector{{Name: world.Action, Values: []string{"stop", "open", "shut"}}},
		Sensors:   []world.Sensor{{Name: "pressure", Number: true}, {Name: "flow", Number: true}, {Name: "mode"}},
		Reward:    true,
	}
	policy := &gist.Policy{Sum: gist.Sum{{"mode", 1}}, Symbol: "off", Pass: do("stop"), Fail: &gist.Policy{
		Sum: gist.Sum{{"pressure", 1}, {"flow", -0.25}}, Threshold: 1013.25, Pass: do("shut"), Fail: do("open"),
	}}
	var g gist.Gist
	text := must(json.Marshal(must(gist.Compose(spec, gist.Options{}, policy))))
	if err := json.Unmarshal(text, &g); err != nil || !reflect.DeepEqual(g.Policy(), policy) {
		t.Fatal(err, g.Policy())
	}
	if want := "mode is not off and pressure - 0.25*flow is below 1013.25:"; !strings.Contains(g.String(), want) {
		t.Error(&g)
	}
	spec.Sensors[0], spec.Sensors[1] = spec.Sensors[1], spec.Sensors[0]
	follower := must(g.Follow(spec))
	for seen, want := range map[string]string{"4,1014.24,on": "shut", "4,1014.25,on": "open", "4,1000,off": "stop", ",1000,on": "open"} {
		if got := must(follower.Decide(strings.Split(seen, ","))).Action[0]; got != want {
			t.Errorf("at %s: %s, want %s", seen, got, want)
		}
	}

	if _, err := g.Follow(world.Spec{Effectors: spec.Effectors, Sensors: spec.Sensors[1:]}); err == nil || !strings.Contains(err.Error(), `"flow"`) {
		t.Error("followed without a sensor of its sum:", err)
	}
	if json.Unmarshal([]byte(strings.Replace(string(text), `"sensor":"flow"`, `"sensor":"mode"`, 1)), &g) == nil {
		t.Error("loaded a sum of symbols")
	}
	if _, err := gist.Compose(spec, gist.Options{}, do("jump")); err == nil {
		t.Error("composed an unknown action")
	}
}

func TestRehearsalFindsTheArcs(t *testing.T) {
	w := must(squad.Open("scenario=near"))
	policy := &gist.Policy{Sum: gist.Sum{{"distance", 1}}, Threshold: 90, Pass: do("stop-and-fire"), Fail: do("run")}
	g := must(must(gist.Compose(w.Spec(), gist.Options{}, policy)).Rehearse(t.Context(), w, 40, 0))
	far, near := g.Describe().States[0], g.Describe().States[1]
	ticks, score := far.Starts*far.Arcs[0].Ticks+near.Arcs[0].Ticks, must(g.Test(t.Context(), w, 40, 0))
	if far.Arcs[0].To != 1 || near.Arcs[0].To != gist.Goal || ticks < 0.9*score.Ticks || ticks > 1.1*score.Ticks {
		t.Errorf("%+v\n%s", score, g)
	}
}

func TestAComposedGistRecallsEarlierReadingsAndSetsANumber(t *testing.T) {
	spec := world.Spec{
		Effectors: []world.Effector{{Name: world.Action, Low: -2, High: 2}},
		Sensors:   []world.Sensor{{Name: "x", Number: true}, {Name: "sign", Values: []string{"go", "stop", "none"}}},
		Reward:    true,
	}
	law := func(f gist.Feedback) *gist.Policy {
		return &gist.Policy{Action: []string{""}, Feedback: []*gist.Feedback{&f}}
	}
	policy := &gist.Policy{
		Sum: gist.Sum{{"latest sign", 1}}, Symbol: "stop",
		Pass: law(gist.Feedback{}), Fail: law(gist.Feedback{Sum: gist.Sum{{"x", -1}, {"change in x", -2}}, Constant: 0.5}),
		Recalled: []gist.Recall{
			{Name: "change in x", Kind: feature.Change, Sensor: "x"},
			{Name: "latest sign", Kind: feature.Latest, Sensor: "sign", Other: "sign", Blank: "none"},
		},
	}
	var g gist.Gist
	text := must(json.Marshal(must(gist.Compose(spec, gist.Options{}, policy))))
	if err := json.Unmarshal(text, &g); err != nil || !reflect.DeepEqual(g.Policy(), policy) {
		t.Fatal(err, g.Policy())
	}
	if want := "action = -x - 2*change in x + 0.5 (within -2 to 2)"; !strings.Contains(g.String(), want) {
		t.Error(&g)
	}
	follower := must(g.Follow(spec))
	for range 2 {
		follower.Reset()
		for _, tick := range []string{"1,none,-0.5", "0.5,go,1", "3,none,-2", ",none,0.5", "1,stop,0", "2,none,0"} {
			cells := strings.Split(tick, ",")
			if got := must(follower.Decide(cells[:2])).Action[0]; got != cells[2] {
				t.Errorf("at %s: %s", tick, got)
			}
		}
	}
	if _, err := g.Follow(world.Spec{Effectors: spec.Effectors, Sensors: spec.Sensors[:1]}); err == nil || !strings.Contains(err.Error(), `"sign"`) {
		t.Error("followed without the sensor that it recalls:", err)
	}
	for old, garbled := range map[string]string{`"other":"sign"`: `"other":"y"`, `"sensor":"change in x"`: `"sensor":"sign"`, `"kind":1,`: `"kind":3,`} {
		if json.Unmarshal([]byte(strings.Replace(string(text), old, garbled, 1)), &g) == nil {
			t.Error("loaded a gist with", garbled)
		}
	}
}
