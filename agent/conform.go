package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/internal/conform"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/rule"
	"github.com/piaget/piaget/world"
)

const conformStream = 0x636f6e666f726d

// The steps of a conformance test that sets no limit: for complete suites beyond those for one extra state,
// for random tests, and for shortening a failure.
const (
	deeperSteps     = 10_000
	randomSteps     = 10_000
	shorteningSteps = 40_000
)

// Conform tests a world against a model, and stops at the first departure. It learns nothing.
//
// It runs the complete suites for one extra state after another, and then random tests. Of the options it reads
// the Seed, and Steps, which bound all but the shortening of a failure. Without Steps it runs the suites
// for up to one extra state if they fit in [MostSteps], and others that are cheap. If ctx is done it returns its error.
func Conform(ctx context.Context, w world.World, model *piaget.Model, options Options) (rule.Conformance, error) {
	r, err := newTestRunner(ctx, w, model, options)
	if err != nil {
		return rule.Conformance{}, err
	}
	result := rule.Conformance{States: r.suite.States()}
	passed := r.runSuites(options.Steps)
	r.runRandomTests(cmp.Or(options.Steps, r.tally.Steps+randomSteps))
	if r.failure != nil {
		r.shorten()
	} else if passed > 0 && !r.unchecked {
		result.CompleteUpTo = result.States + passed - 1
	}
	result.Conforms = r.failure == nil
	result.Failure = r.failure
	result.Tests = r.tally.Episodes
	result.Steps = r.tally.Steps
	result.Notes = r.notes(passed)
	return result, r.err
}

// runSuites returns the number of suites that were passed in full.
func (r *testRunner) runSuites(limit int) (passed int) {
	for ; passed <= conform.MostExtra; passed++ {
		left := cmp.Or(limit, MostSteps) - r.tally.Steps
		if limit == 0 && passed > 1 {
			left = deeperSteps - r.tally.Steps
		}
		tests, _, ok := r.suite.Tests(passed, left)
		if !ok || slices.ContainsFunc(tests, r.stopsAt) {
			break
		}
	}
	return passed
}

func (r *testRunner) runRandomTests(limit int) {
	for r.failure == nil && r.err == nil && r.tally.Steps < limit {
		test := r.suite.RandomTest(r.rng)
		r.run(test[:min(len(test), limit-r.tally.Steps-1)])
	}
}

// stopsAt runs a test, and reports whether testing is over.
func (r *testRunner) stopsAt(test conform.Test) bool { return r.run(test) != nil || r.err != nil }

// shorten replaces the failure by a shortest one, if it can be relied on to fail.
func (r *testRunner) shorten() {
	best := r.confirm(r.failure)
	if best.Failed == best.Times && len(best.Actions) > 1 {
		found := best
		r.suite.Shorten(best.Actions, shorteningSteps, func(test conform.Test) int {
			f := r.run(test)
			if f == nil {
				return 0
			}
			found = f
			return len(f.Actions)
		})
		if found != best {
			best = r.confirm(found)
		}
	}
	r.failure = best
}

// confirm repeats a failure, each time after another test, which a leaking reset would show.
func (r *testRunner) confirm(failure *rule.Failure) *rule.Failure {
	const repeats = 15
	confirmed := *failure
	for range repeats {
		other := r.suite.RandomTest(r.rng)
		r.run(other[:r.rng.IntN(len(other)+1)]) // whole tests end alike
		failed := r.run(failure.Actions) != nil
		if r.err == nil {
			confirmed.Times++
			confirmed.Failed += numeric.Count(failed)
		}
	}
	return &confirmed
}

func (r *testRunner) notes(passed int) (notes []string) {
	if r.failure != nil && !r.tested.Settled {
		notes = append(notes, "The model has not settled in experiments, so the fault may be its own.")
	}
	if r.failure == nil && passed == 0 {
		notes = append(notes, "The steps were too few for a complete test.")
	}
	if r.failure == nil && r.unchecked {
		notes = append(notes, "The test is not complete: some steps were untried in learning, left to chance, or cut off by the world.")
	}
	known := r.flat.Actions()
	if added := slices.DeleteFunc(slices.Clone(r.names), func(name string) bool { return slices.Contains(known, name) }); len(added) > 0 {
		notes = append(notes, fmt.Sprintf("Actions that the model lacks were not tested: %q.", added))
	}
	return notes
}
