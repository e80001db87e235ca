package gist_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/world"
)

// passing is a fork whose sign shows only at the start.
type passing struct{ *fork }

func (w passing) Step(action []string) (world.Outcome, error) {
	o, err := w.fork.Step(action)
	o.Sensors[0] = "none"
	return o, err
}

func TestJeanRemembersASignUnlessItIsInViewOrThePaperIsFollowed(t *testing.T) {
	road := &fork{wrong: -1, right: 1}
	for name, c := range map[string]struct {
		world.World
		paper, recalls bool
	}{
		"passed":  {passing{road}, false, true},
		"in view": {road, false, false},
		"paper":   {passing{road}, true, false},
	} {
		var g gist.Gist
		saved := must(json.Marshal(train(must(gist.NewLearner(c.Spec(), gist.Options{Paper: c.paper, Seed: 1})), c, 400)))
		if err := json.Unmarshal(saved, &g); err != nil || strings.Contains(string(saved), `"recall"`) != c.recalls {
			t.Fatalf("%s: %v\n%s", name, err, &g)
		}
		if c.paper {
			continue
		}
		resumed := train(must(g.Learner(c.Spec(), 2)), c, 10)
		transferred := must(g.Transfer(c.Spec(), gist.Options{})).Gist()
		for _, g := range []*gist.Gist{&g, resumed, transferred} {
			if score := must(g.Test(t.Context(), c, 50, 9)); score.Reward < 0.95 {
				t.Errorf("%s: %+v\n%s", name, score, g)
			}
		}
	}
}
