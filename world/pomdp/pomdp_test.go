package pomdp

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/piaget/piaget/world"
)

const preamble = "discount: 0.9\nvalues: reward\nstates: dry wet\nactions: wait dig\nobservations: dust mud\n"

// plain gives every number singly.
const plain = preamble + `start: 0.5 0.5
T: wait : dry : dry 1
T: wait : wet : wet 1
T: dig : dry : dry 0.5
T: dig : dry : wet 0.5
T: dig : wet : dry 0.5
T: dig : wet : wet 0.5
O: wait : dry : dust 0.5
O: wait : dry : mud 0.5
O: wait : wet : dust 0.5
O: wait : wet : mud 0.5
O: dig : dry : dust 1
O: dig : wet : dust 0.25
O: dig : wet : mud 0.75
R: dig : dry : dry : dust -1
R: dig : dry : wet : dust -1
R: dig : dry : wet : mud 2
R: dig : wet : dry : dust -1
R: dig : wet : wet : dust -1
R: dig : wet : wet : mud 2
`

// spellings say the same as plain.
var spellings = map[string]string{
	"matrices": preamble + "T: wait 1 0 0 1\nT: dig .5 .5\n5e-1 0.5\nO: wait uniform O: dig 1 0 0.25 0.75\nR: dig : * -1 2 -1 2",
	"rows": preamble + "start: uniform T: wait : dry 1 0 T: wait : 1 0 1 T: dig : * reset\n" +
		"O: * : * uniform O: 1 : dry 1 0 O: dig : wet 0.25 0.75 R: dig : * : * - 1 + 2",
	"overruled": preamble + "start include: dry 1\nT: * : * : * 0.5 T: wait identity\n" +
		"O: * : * : * 0.5 O: dig : * : * 0 O: dig : * : dust 1 O: dig : wet : mud 0.75 O: dig : wet : dust 0.25\n" +
		"R: dig : dry : dry : dust 7 R: * : * : * : * -1 R: wait : * : * : * 0 R: dig : * : * : mud 2",
	"costs, from another editor": "\uFEFFobservations:dust mud#seen\r\nactions:wait dig states:dry wet values:cost discount:.9\r\n" +
		"T:wait identity T:dig uniform O:wait uniform O:dig 1 0 .25 .75 R:dig:*:*:dust 1 R:dig:*:*:mud -2 # the end",
}

func parse(t *testing.T, text string) *Process {
	t.Helper()
	p, err := Parse("well", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func dump(p *Process) string {
	text := fmt.Sprintln(p.States, p.Actions, p.Observations, p.Discount, p.Start())
	for state := range p.States {
		for action := range p.Actions {
			for result, chance := range p.Results(state, action) {
				text += fmt.Sprintln(state, action, result, chance)
			}
		}
	}
	return text
}

func TestEverySpellingGivesTheSameProcess(t *testing.T) {
	want := dump(parse(t, plain))
	if !strings.Contains(want, "0 1 {1 1 2} 0.375\n") {
		t.Fatalf("digging when dry should strike mud 3 times in 8:\n%s", want)
	}
	for name, text := range spellings {
		if got := dump(parse(t, text)); got != want {
			t.Errorf("%s:\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestStart(t *testing.T) {
	for start, want := range map[string][]float64{
		"":                       {0.25, 0.25, 0.25, 0.25},
		"start: c":               {0, 0, 1, 0},
		"start: 1":               {0, 1, 0, 0},
		"start: 1 0 0 0":         {1, 0, 0, 0},
		"start include: a 3":     {0.5, 0, 0, 0.5},
		"start exclude: a d":     {0, 0.5, 0.5, 0},
		"start: .4999 0 0 .4999": {0.5, 0, 0, 0.5},
	} {
		p := parse(t, "discount: 1 actions: 1 observations: 1 states: a b c d\n"+start+"\nT: * identity O: * uniform")
		if got := p.Start(); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", start, got, want)
		}
	}
}

var faults = map[string]string{
	"":                               `well: a line "discount: ..." must come before`,
	"digraph {":                      `well:1: expected discount, values, states`,
	"discount: 1.5":                  `well:1: expected a discount from 0 to 1, and found "1.5"`,
	"values: money":                  `expected reward or cost`,
	"states 2":                       `expected a colon after states`,
	"states:\nactions: 2":            `well:2: expected the number of states`,
	"states: a b a":                  `the state "a" is listed twice`,
	"states: a 2b":                   `expected a name that begins with a letter`,
	"states: 99999999999999999999":   `there can be from 1 to 262144 states`,
	"start: uniform":                 `states must be declared before start`,
	preamble + "states: 3":           `well:6: states is given twice`,
	preamble + "start: 0.5 0.6":      `well: start: the probabilities add up to 1.1`,
	preamble + "start exclude: 0 1":  `well: start: no probabilities are given`,
	preamble + "T: run identity":     `well:6: expected a declared action, its number from 0 to 1, or *, and found "run"`,
	preamble + "T: * 1 0\n0\nO:":     `well:8: expected a probability from 0 to 1 (number 2 in a row of 2), and found "O"`,
	preamble + "T: * 1 0 0 1\n1":     `well:7: there are more numbers`,
	preamble + "T: * : * : 0 -1":     `expected a probability from 0 to 1, and found "-1"`,
	preamble + "T: * identity":       `well: O: wait : dry: no probabilities are given`,
	preamble + "R: * 1":              `expected a colon and a state`,
	preamble + "R: *:*:*:* NaN":      `expected a reward`,
	preamble + "R: *:* 1 2 3":        `expected a reward, and found the end of the file`,
	preamble + "T: * uniform start:": `start must come before`,

	"discount: 1 states: 9000 actions: 9000 observations: 1": `over the limit of 2097152`,
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range faults {
		if _, err := Parse("well", strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAShortFileCannotFillTheMemory(t *testing.T) {
	_, err := Parse("well", strings.NewReader("discount: 1 states: 200000 actions: 2 observations: 1 T: * uniform"))
	if err == nil || !strings.Contains(err.Error(), "over the limit") {
		t.Errorf("got %v", err)
	}
}

func TestTheWorldFollowsTheOdds(t *testing.T) {
	w := parse(t, plain).World("well")
	if err := world.Check(w); err != nil {
		t.Fatal(err)
	}
	const episodes = 50
	mud := 0.0
	for seed := range uint64(episodes) {
		if first, _ := w.Reset(seed); !reflect.DeepEqual(first, world.Outcome{Sensors: []string{""}}) {
			t.Fatalf("a reset shows %+v", first)
		}
		for step := 1; step <= EpisodeSteps; step++ {
			o, _ := w.Step([]string{"dig"})
			if o.Truncated != (step == EpisodeSteps) || (o.Sensors[0] == "mud") != (o.Reward == 2) {
				t.Fatalf("step %d: %+v", step, o)
			}
			if o.Reward == 2 {
				mud += 1.0 / (episodes * EpisodeSteps)
			}
		}
	}
	if math.Abs(mud-0.375) > 0.02 || w.Spec().Discount != 0.9 {
		t.Errorf("mud came up %.3f of the time, and the discount is %v", mud, w.Spec().Discount)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(plain)
	for _, text := range spellings {
		f.Add(text)
	}
	for text := range faults {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if p, err := Parse("fuzz", strings.NewReader(text)); err == nil {
			if err := world.Check(p.World("fuzz")); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestNoDiscountAndNoSpaces(t *testing.T) {
	w := parse(t, "discount: 0 states: 2 actions: a observations: x T:*identity O:*uniform R:*:*:*:*-1").World("")
	w.Reset(0)
	outcome, err := w.Step([]string{"a"})
	if discount := w.Spec().Discount; err != nil || outcome.Reward != -1 || discount == 0 || discount > 1e-6 {
		t.Errorf("got %+v, %v, with the discount %v", outcome, err, discount)
	}
}
