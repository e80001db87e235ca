package piaget_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/piaget/piaget"
)

// cache answers with one of ten pages, until its token is 250 rows old. No control fits an
// output of so many values, and no hidden counter reaches so far.
func cache(n int, seed uint64) (steps []piaget.Step) {
	rng, token, age := rand.New(rand.NewPCG(seed, 0)), "a", 0
	for range n {
		page := fmt.Sprint("page", rng.IntN(10))
		answer := page
		if age >= 250 {
			answer = "stale"
		}
		age++
		if age > 100 && rng.IntN(200) == 0 {
			token = map[string]string{"a": "b", "b": "a"}[token]
			age = 1
		}
		steps = append(steps, piaget.Step{Inputs: []string{page}, Outputs: []string{answer, token}})
	}
	return steps
}

func TestSchemaTreesReadLongTimers(t *testing.T) {
	model := reloaded(learn(t, piaget.Layout{Inputs: []string{"action"}, Outputs: []string{"answer", "token"}}, cache(12_000, 1)))
	misses, begun := 0, false
	follow(model, cache(6000, 2), func(step piaget.Step, predictions []piaget.Prediction) {
		if begun && predictions[0].Value != step.Outputs[0] {
			misses++
		}
		begun = begun || step.Outputs[1] != "a" // until the token has switched, its age is unknown
	})
	if text := model.Explain().String(); misses > 0 || !strings.Contains(text, "rows since token switched >= 250") || strings.Contains(text, "since answer") || model.Explain().Changes != nil {
		t.Errorf("%d answers are missed by\n%s", misses, text)
	}
}

func TestSchemaTreesReadDifferences(t *testing.T) {
	bids := func(seed uint64) (steps []piaget.Step) {
		rng := rand.New(rand.NewPCG(seed, 0))
		for range 3000 {
			lot, bid, reserve := fmt.Sprint("lot", rng.IntN(10)), 100*rng.Float64(), 100*rng.Float64()
			sold := "none"
			if bid-reserve > 5 {
				sold = lot
			}
			steps = append(steps, piaget.Step{Inputs: []string{lot, fmt.Sprintf("%.3f", bid), fmt.Sprintf("%.3f", reserve)}, Outputs: []string{sold}})
		}
		return steps
	}
	model := learn(t, piaget.Layout{Inputs: []string{"lot", "bid", "reserve"}, Outputs: []string{"sold"}, Numbers: []string{"bid", "reserve"}}, bids(1))
	if n, text := wrong(model, bids(2)), model.Explain().String(); n > 3 || !regexp.MustCompile(`\(bid - reserve\) >=? 5 `).MatchString(text) {
		t.Errorf("%d sales are missed by\n%s", n, text)
	}
}
