package policysearch

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/piaget/piaget/experience"
)

// logOf returns a broom's steps as a log of what was seen before each action has them: with no sensors at an episode's end.
func logOf(w *plant, steps int, act func() string) []experience.Step {
	all := drive(w, steps, func() []string { return []string{act()} }, func(experience.Step) bool { return false })
	for _, step := range all {
		if step.Last {
			clear(step.Outputs[:len(w.sensors)])
		}
	}
	return all
}

func TestPlansFromALogOfRandomStepsOrOfAnExpertWhoNeverFalls(t *testing.T) {
	slow(t)
	w, rng := broom(), rand.New(rand.NewPCG(1, 2))
	for name, act := range map[string]func() string{
		"random": func() string { return oneOf(w.actions, rng) },
		"expert": func() string {
			if (w.x[1]-90000)/1000+0.3*w.x[0]/1e-4 > 0 {
				return "left"
			}
			return "right"
		},
	} {
		l := remembering(w, logOf(w, 1000, act))
		l.effort /= 10
		g := must(l.Gist())
		if e := g.Describe().Evidence; test(t, w, g).Reward < 195 || e.Steps != 1000 || e.Covered < 0.95 || !strings.Contains(g.String(), "\n  tilt 89") {
			t.Errorf("%s: %+v\n%s", name, test(t, w, g), g)
		}
	}
}

func TestFindsTheEndsThatALogDoesNotShow(t *testing.T) {
	w, rng := broom(), rand.New(rand.NewPCG(1, 2))
	sim := simulate(remembering(w, logOf(w, 900, func() string { return oneOf(w.actions, rng) })), 1)
	for tilt, want := range map[float64]bool{89700: true, 89800: false, 90200: false, 90300: true} {
		sim.begin(scenario{start: state{(tilt - 90000) * 2e-7, tilt - (tilt-90000)/10}})
		if ends := sim.step(action{0}); ends > 0.5 != want {
			t.Errorf("at tilt %v the chance of an end is %v", sim.actual[1], ends)
		}
	}
}

func TestSaysWhereALogDoesNotCoverAPlan(t *testing.T) {
	w := tank()
	w.limit = 10
	l := remembering(w, logOf(w, 200, func() string { return "fill" }))
	d := simulate(l, 1).dynamics
	d.evidence = newEvidence(d, d.moves(), w.limit)
	s := l.newSearch(d, l.stream(0))
	for choice, want := range []float64{0, 1} {
		if got := s.evidenceFor(s.actions.rest(choice), s.scenarios(20, s.rng)).Covered; got < want-0.1 || got > want {
			t.Errorf("a log of filling covers %v of %s", got, w.actions[choice])
		}
	}
}
