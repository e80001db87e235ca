package hidden

// The searches for hidden state, in their order. To add one, write a function of one of the three shapes
// below in a propose_*.go file, and give it a line in proposers. The loop in improve.go does the rest.

import (
	"context"
	"iter"
	"slices"
)

// proposers lists the searches of a stage. Elements that are there already come before new ones, and
// deterministic ones before those that need chance.
func proposers(s stage) []proposer {
	return [...][]proposer{
		planning: {
			forTheory(largeHMMForPlan),
		},
		greedy: {
			forTheory(raceIfApproximate),
			forEachElement{
				hardening,
				largerMachine,
				updateMachine,
				factoring,
				completion,
			},
			forEachFocus{
				delayLine,
				inputMachine,
				changeTest,
				raceIfStubborn,
				smallHMM,
				furtherMachine,
				rareHMM,
				drivenMachine,
				drivenHMM,
			},
			forEachElement{
				dropping,
				merging,
			},
		},
		restarting: {
			restart{},
			restart{autoregressiveOnly: true},
		},
		closing: {
			forTheory(largeHMM),
			forTheory(wholeMachine),
			forTheory(sensorMemory),
			forTheory(longDelay),
			forTheory(tallies),
			forTheory(factorialHMM),
		},
		advised: {
			forTheory(advisedMachine),
		},
	}[s]
}

// A stage is a part of a reflection. The greedy one begins again after each gain. In the others each
// proposer is asked once.
type stage int

const (
	planning   stage = iota // a rival to all that the greedy stage finds
	greedy                  // small revisions
	restarting              // ways out of a local optimum
	closing                 // slow searches for what is still unexplained
	advised                 // what an experimenting agent has found
)

// A proposer looks at a candidate and at what it leaves unexplained, and yields revisions, the plainest
// first. It is stopped at the first that is accepted, so it should do no work before that is called for.
type proposer interface {
	propose(ctx context.Context, c *candidate) iter.Seq[proposal]
}

// A proposal is a revision of a candidate's elements. It needs no trees: those are grown on its values.
type proposal struct {
	replaces []int
	adds     []newElement
	// variants are further choices for adds. The shortest is weighed.
	variants [][]newElement
	// factor has the first new element divided, as far as that saves bits, before it is weighed.
	factor bool
	// rival stands for all of the above, from a search that had to grow trees to find its way.
	rival *candidate

	// margin is the bits that it has to save.
	margin float64
	// weighed, if not nil, is told how it came out.
	weighed func(grown *candidate, accepted bool)
}

// offer yields proposals that are at hand, if any.
func offer(proposals ...proposal) iter.Seq[proposal] { return slices.Values(proposals) }

// forTheory is a search that looks at the candidate as a whole.
type forTheory func(ctx context.Context, c *candidate) iter.Seq[proposal]

func (search forTheory) propose(ctx context.Context, c *candidate) iter.Seq[proposal] {
	return search(ctx, c)
}

// forEachElement holds searches that revise an element. All are asked about one before any about the next.
type forEachElement []func(ctx context.Context, c *candidate, k int) iter.Seq[proposal]

func (searches forEachElement) propose(ctx context.Context, c *candidate) iter.Seq[proposal] {
	return func(yield func(proposal) bool) {
		for k := range c.live {
			for _, search := range searches {
				for p := range search(ctx, c, k) {
					if !yield(p) {
						return
					}
				}
			}
		}
	}
}

// forEachFocus holds searches that explain an unstable decider. All are asked about the worst one first.
type forEachFocus []func(ctx context.Context, c *candidate, f focus) iter.Seq[proposal]

func (searches forEachFocus) propose(ctx context.Context, c *candidate) iter.Seq[proposal] {
	return func(yield func(proposal) bool) {
		for f := range c.openFoci(ctx) {
			for _, search := range searches {
				for p := range search(ctx, c, f) {
					if !yield(p) {
						return
					}
				}
				if c.changedAt > 0 { // no element should be made up to explain that
					return
				}
			}
		}
	}
}

// forLargeResiduals asks a search, once in a thorough reflection, about a few outputs with much unexplained. What it
// finds first stands for all elements, which may have been imitating it, and then beside them.
func (c *candidate) forLargeResiduals(ctx context.Context, name string, search func(j int, replaces []int) iter.Seq[proposal]) iter.Seq[proposal] {
	const mostOutputs = 3
	if !c.Thorough || len(c.decoding.Rows) < leastRows || !c.untried(name) {
		return offer()
	}
	return func(yield func(proposal) bool) {
		tried := 0
		for j, large := range c.largeResiduals(c.foci()) {
			// A plan cares only for what it earns.
			if !large || c.Planning && c.Amounts[j] == nil || tried == mostOutputs || ctx.Err() != nil {
				continue
			}
			tried++
			for _, replaces := range slices.CompactFunc([][]int{c.liveElements(), nil}, slices.Equal) {
				for p := range search(j, replaces) {
					if !yield(p) {
						return
					}
				}
			}
		}
	}
}
