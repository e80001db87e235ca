package feature

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/piaget/piaget/internal/numeric"
)

type lettered struct{}

func (lettered) ColumnName(column int) string  { return "abc"[column : column+1] }
func (lettered) Spell(_ int, x float64) string { return fmt.Sprint(x) }

func TestAPlanRecallsWhatARuleWouldRead(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var trial [][]float64
	for range 60 {
		trial = append(trial, []float64{rng.Float64(), float64(rng.IntN(3) * rng.IntN(2)), []float64{missing, missing, rng.Float64()}[rng.IntN(3)]})
	}
	recalled := Recallable([][][]float64{trial}, []bool{false, true, false})
	var words []string
	for _, g := range recalled {
		words = append(words, g.Words(lettered{}))
		back, ok := g.Recall(lettered{}).In(World{Sensors: []string{"a", "b", "c"}, Read: func(_ int, text string) float64 { return numeric.Parse(text) }})
		if !ok || fmt.Sprint(back) != fmt.Sprint(g) {
			t.Errorf("%v came back from its names as %v", g, back)
		}
	}
	for _, want := range []string{"change in a", "latest b other than 0", "latest c", "previous b", "first a", "latest a with b not 0"} {
		if !slices.Contains(words, want) {
			t.Errorf("%q is not among %q", want, words)
		}
	}

	for i, g := range recalled {
		if !known(g.Is) {
			g.Is = math.Inf(1) // which no value is either, and can be a map's key
		}
		window := NewWindow(3, []Feature{g.Feature})
		var before []float64
		for tick, shown := range trial {
			row := append(slices.Clone(shown), make([]float64, len(recalled))...)
			recalled.Fill(row, before, nil, 3)
			before = row
			for c, x := range shown {
				window.Set(c, x)
			}
			want := window.At(g.Feature, window.Row())
			if g.Kind == Change && tick == 0 {
				want = 0
			}
			if got := row[3+i]; got != want && (known(got) || known(want)) {
				t.Fatalf("%s at tick %d is %v, and in a window %v", words[i], tick, got, want)
			}
			window.Advance()
		}
	}
}

func TestAMachineFollowsActionsAndSymbolsUnlessItIsUnsound(t *testing.T) {
	w := World{Sensors: []string{"a", "b"}, Effectors: []string{"do"}, Read: func(_ int, text string) float64 { return numeric.Parse(text) }}
	// It flips at a pull while b is 1.
	m := Machine{Values: []string{"even", "odd"}, Next: [][]int{{1, 0, 0, 0}, {0, 1, 1, 1}}}
	m.Drivers = []Driver{{Name: "do", Effector: true, Symbols: []string{"pull"}}, {Name: "b", Symbols: []string{"1"}}}
	offered := []Recall{{Name: "a", Machine: &m}, {Name: "the same", Machine: &m}}
	recalled := Recalled{}.NewElements(offered, w)
	if len(recalled) != 1 || recalled[0].Words(lettered{}) != "a'" || recalled.NewElements(offered, w) != nil {
		t.Fatal(recalled)
	}
	rng, flips := rand.New(rand.NewPCG(1, 2)), 0
	var before []float64
	for tick := range 100 {
		row, action := []float64{0, []float64{0, 1, missing}[rng.IntN(3)], 0}, []string{"pull", "wait"}[rng.IntN(2):][:1]
		flips += numeric.Count(tick > 0 && row[1] == 1 && action[0] == "pull")
		recalled.Fill(row, before, action, 2)
		if row[2] != float64(flips%2) {
			t.Fatalf("at tick %d it is %v, after %d flips", tick, row[2], flips)
		}
		before = row
	}
	for _, next := range [][][]int{nil, {{1, 0, 0}, {0, 1, 1}}, {{2, 0, 0, 0}, {0, 1, 1, 1}}} {
		m.Next = next
		if _, ok := offered[0].In(w); ok {
			t.Errorf("took the table %v", next)
		}
	}
}
