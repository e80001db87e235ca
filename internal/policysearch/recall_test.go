package policysearch

import (
	"slices"
	"strings"
	"testing"

	"github.com/piaget/piaget/gist"
	rules "github.com/piaget/piaget/internal/learn"
	"github.com/piaget/piaget/world"
)

func TestRecallsWhatTheSensorsDoNotShowAndNothingElse(t *testing.T) {
	slow(t)
	unlit := newFork(false)
	unlit.blank = ""
	for name, c := range map[string]struct {
		world.World
		want []string
	}{
		"a speed":       {newPuck(), []string{"change in x"}},
		"a lamp":        {newFork(false), []string{"latest lamp other than dark"}},
		"a missing one": {unlit, []string{"latest lamp"}},
		"a lit lamp":    {newFork(true), nil},
		"swing":         {swing(), nil},
		"broom":         {broom(), nil},
		"tank":          {tank(), nil},
	} {
		d := simulate(atRandom(c, 2000), 2)
		if got := d.names()[len(d.spec.Sensors):]; !slices.Equal(got, c.want) {
			t.Errorf("%s: recalls %q, want %q", name, got, c.want)
		}
	}
}

func TestTakesTheWayThatALampShowsOrShowed(t *testing.T) {
	slow(t)
	for _, w := range []*fork{newFork(true), newFork(false), {}} {
		l := hasty(w.Spec(), Options{})
		l.effort *= 5
		drive(w, 1500, l.Act, l.See)
		if g := must(l.Gist()); test(t, w, g).Reward != 5 {
			t.Errorf("%+v\n%s", test(t, w, g), g)
		}
	}
}

func TestFollowsAToggleThatReversesTheControls(t *testing.T) {
	slow(t)
	w := &rover{}
	l := hasty(w.Spec(), Options{Solver: rules.Solve})
	l.effort *= 20
	drive(w, 800, l.Act, l.See)
	g := must(l.Gist())
	// Driving straight to 0 and staying there costs about 4.
	if score := test(t, w, g); score.Reward < -6 || !strings.Contains(g.String(), "click came an") || l.Score(g).Trials == 0 {
		t.Errorf("%+v\n%s", score, g)
	}
}

func TestSetsANumberByFeedbackAsWellAsTheBestLinearLaw(t *testing.T) {
	slow(t)
	w := newPuck()
	l := hasty(w.Spec(), Options{})
	l.effort *= 10
	drive(w, 600, l.Act, l.See)
	g := must(l.Gist())

	// These gains solve the puck's Riccati equation.
	law := &gist.Feedback{Sum: gist.Sum{{Sensor: "x", Weight: -0.85}, {Sensor: "change in x", Weight: -5.4}}}
	best := must(gist.Compose(w.Spec(), gist.Options{}, &gist.Policy{Action: []string{""}, Feedback: []*gist.Feedback{law}, Recalled: g.Policy().Recalled}))
	if got, want := test(t, w, g).Reward, test(t, w, best).Reward; got < 1.05*want {
		t.Errorf("earned %v, and could have %v\n%s", got, want, g)
	}
}
