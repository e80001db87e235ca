package experiment

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/piaget/piaget/world"
	"github.com/piaget/piaget/world/builtin"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func put(t *testing.T, path, text string) string {
	t.Helper()
	if err := writeFile(path, []byte(text)); err != nil {
		t.Fatal(err)
	}
	return path
}

func small(a, b string) Design {
	d := NewDesign(a, b)
	d.Replications, d.A.Trials, d.B.Trials, d.TestEvery, d.TestTrials = 3, 5, 5, 2, 3
	return d
}

func finish(t testing.TB, dir string, d Design) *Results {
	t.Helper()
	s := must(Open(dir, d))
	if err := s.Run(t.Context(), s.Missing(), nil); err != nil {
		t.Fatal(err)
	}
	return must(s.Results())
}

func TestTheProtocol(t *testing.T) {
	d := small("cat:scenario=push", "cat:scenario=push")
	d.A.Trials, d.B.Trials, d.TestEvery, d.Limit = 60, 50, 20, 200
	set := finish(t, t.TempDir(), d).Curves
	if want := []float64{0, 20, 40, 50}; !slices.Equal(set.AB.Trials, want) {
		t.Errorf("tests came after %v trials, not %v", set.AB.Trials, want)
	}
	// In one world, the plan that ends A starts AB, and meets the same test trials.
	for i, a := range set.A.Scores {
		if ended, started, afresh := a[3], set.AB.Scores[i][0], set.B.Scores[i][0]; started != ended || afresh != 200 {
			t.Errorf("A ended at %v, AB started at %v and B at %v", ended, started, afresh)
		}
	}
	if reflect.DeepEqual(set.B.Scores[0], set.B.Scores[1]) && reflect.DeepEqual(set.B.Scores[0], set.B.Scores[2]) {
		t.Error("the replications are copies of each other")
	}

	d.TestEvery = 10
	often := finish(t, t.TempDir(), d).Curves
	for i, scores := range often.AB.Scores {
		if scores[5] != set.AB.Scores[i][3] {
			t.Errorf("more tests changed what was learned: %v against %v", scores, set.AB.Scores[i])
		}
	}
}

func TestScoresOfAPlan(t *testing.T) {
	d := small("squad:scenario=far", "squad:scenario=far")
	d.A.Trials, d.B.Trials = 1, 1
	for score, lost := range map[string]float64{"time": 1000, "won": 0, "reward": -600} {
		d.Score = score
		if r := finish(t, t.TempDir(), d); r.Curves.B.Scores[0][0] != lost || r.HigherIsBetter != (score != "time") {
			t.Errorf("%s: a lost trial scores %v, and higher is better: %v", score, r.Curves.B.Scores[0][0], r.HigherIsBetter)
		}
	}
}

func TestAModelThatKnowsNothingGuesses(t *testing.T) {
	if got := finish(t, t.TempDir(), small("flip", "flip")).Curves.B.Scores[0][0]; got != 0.5 {
		t.Errorf("it gets %v of flip's two outputs wrong", got)
	}
}

func TestResultsDoNotDependOnCoresOrStops(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	for _, d := range []Design{small("flip", "drink-machine"), small("squad:scenario=near", "cat")} {
		want := finish(t, t.TempDir(), d)

		runtime.GOMAXPROCS(1)
		dir := t.TempDir()
		s := must(Open(dir, d))
		ctx, stop := context.WithCancel(t.Context())
		if err := s.Run(ctx, []int{3, 2, 1}, stop); !errors.Is(err, context.Canceled) || !slices.Equal(s.Missing(), []int{1, 2}) {
			t.Errorf("stopped after one replication, it gave %v and lacks %v", err, s.Missing())
		}
		if got := finish(t, dir, d); string(must(got.page().HTML())) != string(must(want.page().HTML())) || !reflect.DeepEqual(got.Curves, want.Curves) {
			t.Errorf("got %v, want %v", got.Curves, want.Curves)
		}
		runtime.GOMAXPROCS(4)
	}
}

const echo = `digraph { __start0 -> s0; s0 -> s0 [label="l/0"]; s0 -> s0 [label="r/1"]; }`

func TestOldResultsServeOnlyTheSameExperiment(t *testing.T) {
	dir := t.TempDir()
	d := small("flip", put(t, filepath.Join(dir, "b.dot"), echo))
	s := finish(t, dir, d).store
	wantMissing := func(why string, d Design, want ...int) {
		t.Helper()
		if got := must(Open(dir, d)).Missing(); !slices.Equal(got, want) {
			t.Errorf("%s: missing %v, not %v", why, got, want)
		}
	}
	more, reseeded := d, d
	more.Replications, more.Title, more.TwoTailed, reseeded.Seed = 4, "Another title", true, 1
	wantMissing("one more replication", more, 4)
	wantMissing("another seed", reseeded, 1, 2, 3)

	put(t, d.B.World, strings.Replace(echo, "r/1", "r/2", 1))
	wantMissing("a changed world file", d, 1, 2, 3)
	put(t, d.B.World, echo)

	ours := buildHash
	buildHash = func() (string, error) { return "another", nil }
	wantMissing("another build", d, 1, 2, 3)
	_, err := Join(s.Dir())
	if buildHash = ours; err == nil {
		t.Error("another build joined the store")
	}

	text := string(must(os.ReadFile(s.path(1))))
	put(t, s.path(2), text)
	put(t, s.path(1), text[:len(text)/2])
	wantMissing("a cut file and a moved one", d, 1, 2)
	if _, err := must(Join(s.Dir())).Results(); err == nil {
		t.Error("there were results with replications missing")
	}
}

func TestAStrayFileIsNoOtherExperiment(t *testing.T) {
	dir := t.TempDir()
	put(t, filepath.Join(dir, storesName, ".DS_Store"), "")
	if others := must(Open(dir, small("flip", "flip"))).Others(); others != 0 {
		t.Errorf("it counts %d", others)
	}
}

func TestTheTableInventsNoFigures(t *testing.T) {
	d := small("flip", "flip")
	d.Published = &Published{Ratio: 1.5}
	if table := finish(t, t.TempDir(), d).figures(); table[1][2] != "1.500" || table[2][2] != "not given" || table[3][2] != "not given" {
		t.Errorf("a study that gave only a ratio is shown as\n%s", table)
	}
	if got := number(1e90); got != "1e+90" {
		t.Errorf("1e90 is shown as %s", got)
	}
}

// A broken world fails at its first step.
type broken struct{ world.World }

var errBroken = errors.New("the link is down")

func (broken) Step([]string) (world.Outcome, error) { return world.Outcome{}, errBroken }

func TestAFailingWorldOfTheCallersOwnStoresNothing(t *testing.T) {
	d := small("flip", "my rig")
	d.B.Open = func() (world.World, error) { return broken{must(builtin.Open("flip"))}, nil }
	s := must(Open(t.TempDir(), d))
	if err := s.Run(t.Context(), s.Missing(), nil); !errors.Is(err, errBroken) || !strings.Contains(err.Error(), "condition B") || len(s.Missing()) != 3 {
		t.Errorf("got %v, with %v missing", err, s.Missing())
	}
}

func TestFaultyFilesNameTheCause(t *testing.T) {
	const flips, squads = "\na.world = 'flip'\nb.world = 'flip'", "\na.world = 'squad'\nb.world = 'squad'"
	for text, want := range map[string]string{
		"":                                            "task a has no world",
		"\nseed = ":                                   "e.toml:2: ",
		"replications = 'many'":                       "e.toml:1: the value is of the wrong kind",
		"\ufeffsead = 1":                              `e.toml:1: unknown key "sead"`,
		"a.world = 'flop'":                            `a.world: unknown world "flop"`,
		"a.world = 'absent.dot'":                      "absent.dot",
		"a.world = 'flip'\nb.world = 'squad'":         `task a: the score "time" needs a goal`,
		"test_every = 0" + flips:                      "test_every is 0",
		"agent = 'best'" + flips:                      `unknown agent "best"`,
		"agent = 'gist'" + flips:                      "the world has none",
		"score = 'won'" + flips:                       `the score "won" needs a goal`,
		"agent = 'random'\nscore = 'won'" + flips:     `the random agent has no score "won"`,
		"published.low = 1" + flips:                   "needs both low and high",
		"a.world = 'sqaud:x=0.5'":                     `unknown world "sqaud:x=0.5"`,
		"limit = 10" + flips:                          "are for the gist agent",
		"noise = 0.7" + flips:                         "noise must be",
		"max_hidden = -1" + flips:                     "max_hidden must be",
		"published.p = nan" + flips:                   "[published] must be finite",
		"agent = 'control'\nscore = 'wrong'" + squads: `the control agent has no score "wrong"`,
		"noise = 0.1\nsetting = 'paper'" + flips:      "allows for no noise",
		"agent = 'schemas'\nlimit = 1001" + flips:     "at most 1000",
		"noise = 0" + squads:                          "are for learning rules",
		"limit = -1" + squads:                         "negative limit",
		"b.goal = 'altitude > 1'" + squads:            `task b: goal "altitude > 1"`,
	} {
		dir := t.TempDir()
		d, err := Load(put(t, filepath.Join(dir, "e.toml"), text))
		if err == nil {
			_, err = Open(dir, d)
		}
		if err == nil || !strings.Contains(err.Error(), want) || len(must(os.ReadDir(dir))) != 1 {
			t.Errorf("%q: got %v, want %q and nothing written", text, err, want)
		}
	}
}

// BenchmarkBuiltin times each built-in experiment with its report, and gives the figures of docs/results.md.
func BenchmarkBuiltin(b *testing.B) {
	for _, setting := range []string{"default", "paper"} {
		for _, name := range []string{"jean-1", "jean-2", "jean-3"} {
			b.Run(setting+"/"+name, func(b *testing.B) {
				d := must(Load(name))
				d.Setting = setting
				var r *Results
				for b.Loop() {
					dir := b.TempDir()
					r = finish(b, dir, d)
					if err := r.Write(dir); err != nil {
						b.Fatal(err)
					}
				}
				for unit, value := range map[string]float64{"ratio": *r.Ratio, "low": *r.Low, "high": *r.High, "p": r.P, "area-B": r.AreaB, "area-AB": r.AreaAB} {
					b.ReportMetric(value, unit)
				}
			})
		}
	}
}
