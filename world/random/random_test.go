package random

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/piaget/piaget/world"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(list string) *World { return must(New(must(ParseSettings(list)))) }

// TestWorldsMeetTheirSettings holds worlds of every shape to the axes, the contract and their own truth.
func TestWorldsMeetTheirSettings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		percent := func(least int, name string) float64 { return float64(rapid.IntRange(least, 100).Draw(t, name)) / 100 }
		s := Settings{
			Determinism:     percent(0, "determinism"),
			Accessibility:   percent(50, "accessibility"),
			Informativeness: percent(0, "informativeness"),
			Properties:      rapid.IntRange(1, 5).Draw(t, "properties"),
			Values:          rapid.IntRange(2, 3).Draw(t, "values"),
			Actions:         rapid.IntRange(1, 3).Draw(t, "actions"),
			Seed:            rapid.Uint64().Draw(t, "seed"),
		}
		s.Effectors = rapid.IntRange(1, s.Properties).Draw(t, "effectors")
		if got := must(ParseSettings(s.String())); got != s {
			t.Fatalf("%v was read back as %v", s, got)
		}
		w := must(New(s))
		if err := world.Check(w); err != nil {
			t.Fatal(err)
		}
		checkAxes(t, w, s)
		checkTruth(t, w)
	})
}

func checkAxes(t *rapid.T, w *World, s Settings) {
	var observable, deterministic, parents float64
	for p, property := range w.Properties() {
		if !property.Hidden {
			observable++
			if name := w.Spec().Sensors[p].Name; name != property.Name {
				t.Fatalf("property %s is sensor %s", property.Name, name)
			}
		}
		for _, a := range w.Spec().Effectors[0].Values {
			tr := must(w.Transformation(p, slices.Repeat([]string{a}, s.Effectors)))
			if tr.Deterministic {
				deterministic++
				parents += float64(len(tr.Parents))
				if got := trueParents(tr, s); !slices.Equal(got, tr.Parents) {
					t.Fatalf("%s under %s claims parents %v, but depends on %v", property.Name, a, tr.Parents, got)
				}
			}
		}
	}
	n := float64(s.Properties)
	for name, miss := range map[string]float64{
		"observable properties":         observable - s.Accessibility*n,
		"deterministic transformations": deterministic - s.Determinism*n*float64(s.Actions),
		"parents":                       parents - (1-s.Informativeness)*n*deterministic,
	} {
		if math.Abs(miss) > 0.501 {
			t.Fatalf("the number of %s is off by %v", name, miss)
		}
	}
}

// trueParents tries a change of each property in every state.
func trueParents(t Transformation, s Settings) (parents []int) {
	for p := range s.Properties {
		for code := range int(math.Pow(float64(s.Values), float64(s.Properties))) {
			state := make([]int, s.Properties)
			for i := range state {
				state[i], code = code%s.Values, code/s.Values
			}
			before := t.apply(state, s.Values)
			if state[p] = 0; t.apply(state, s.Values) != before {
				parents = append(parents, p)
				break
			}
		}
	}
	return parents
}

func checkTruth(t *rapid.T, w *World) {
	rng := rand.New(rand.NewPCG(1, 0))
	for range 50 {
		action := w.Spec().RandomAction(rng)
		var foretold []string
		for p := range w.Properties() {
			foretold = append(foretold, must(w.Next(p, action)))
		}
		seen := must(w.Step(action)).Sensors
		for p, next := range foretold {
			got := w.values[w.state[p]]
			if p < len(seen) {
				got = seen[p]
			}
			deterministic := must(w.Transformation(p, action)).Deterministic
			if deterministic && next != got || !deterministic && next != "" {
				t.Fatalf("property %d under %v: foretold %q, got %q", p, action, next, got)
			}
		}
	}
}

func TestChanceIsFairAndFollowsTheResetsSeed(t *testing.T) {
	w := open("determinism=0,values=3")
	start := must(w.Reset(0))
	if slices.Contains(start.Sensors, "") {
		t.Errorf("the reset shows %q", start.Sensors)
	}
	counts := map[string]int{}
	for seed := range uint64(3000) {
		if got := must(w.Reset(seed)); !reflect.DeepEqual(got, start) {
			t.Fatalf("seed %d starts at %v, not %v", seed, got, start)
		}
		counts[must(w.Step([]string{"a0"})).Sensors[0]]++
	}
	for _, value := range w.values {
		if n := counts[value]; n < 900 || n > 1100 {
			t.Errorf("%s came %d times, want about 1000", value, n)
		}
	}
}

func TestSettingsDecideTheRules(t *testing.T) {
	if !reflect.DeepEqual(open("seed=2").rules, open("seed=2").rules) {
		t.Error("one seed gave two worlds")
	}
	if reflect.DeepEqual(open("seed=2").rules, open("seed=3").rules) {
		t.Error("two seeds gave one world")
	}
}

// Without chance to stir them, worlds are the most likely to get stuck.
func TestDeterministicWorldsStayLively(t *testing.T) {
	for _, list := range []string{"actions=3", "actions=2,properties=8", "informativeness=0.8,effectors=2", "values=3"} {
		dull := 0
		for seed := range 20 {
			w := open(fmt.Sprintf("determinism=1,accessibility=1,seed=%d,%s", seed, list))
			rng := rand.New(rand.NewPCG(1, 0))
			states, values := map[string]bool{}, map[[2]any]bool{}
			for step := range 2000 {
				if seen := must(w.Step(w.Spec().RandomAction(rng))).Sensors; step >= 1000 {
					states[fmt.Sprint(seen)] = true
					for p, value := range seen {
						values[[2]any{p, value}] = true
					}
				}
			}
			if len(states) < 16 || len(values) < 2*len(w.state) {
				dull++
			}
		}
		if dull > 1 {
			t.Errorf("%s: %d of 20 worlds are dull", list, dull)
		}
	}
}

func TestHiddenPropertiesShowThroughASensor(t *testing.T) {
	for seed := range 20 {
		w := open(fmt.Sprintf("accessibility=0.6,seed=%d", seed))
		var parents []int
		for _, t := range slices.Concat(w.rules.transformations[:3]...) {
			parents = append(parents, t.Parents...)
		}
		if !slices.Contains(parents, 3) || !slices.Contains(parents, 4) {
			t.Errorf("seed %d: the sensors depend only on %v", seed, parents)
		}
	}
}

func TestBadQuestionsAreRefused(t *testing.T) {
	w := open("")
	for property, action := range map[int]string{-1: "a0", 5: "a0", 0: "jump"} {
		if _, err := w.Next(property, []string{action}); err == nil {
			t.Errorf("property %d under %s was answered", property, action)
		}
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	for list, want := range map[string]string{
		"colour=red":          `unknown setting "colour"`,
		"determinism":         `determinism must be a number from 0 to 1, not ""`,
		"determinism=1.5":     "determinism must be from 0 to 1",
		"informativeness=NaN": "informativeness must be from 0 to 1",
		"actions=2.5":         "actions must be a whole number",
		"actions=0":           "actions must be from 1 to 1000",
		"properties=99999":    "properties must be from 1 to 1000",
		"seed=-1":             "seed must be a whole number",
		"values=1":            "at least 2",
		"effectors=6":         "each effector needs a property",
		"accessibility=0":     "none of the 5 properties",
		"properties=100":      "depend on 30 properties",
	} {
		s, err := ParseSettings(list)
		if err == nil {
			_, err = New(s)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", list, err, want)
		}
	}
}
