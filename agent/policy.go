package agent

import (
	"math/rand/v2"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/world"
)

// A Policy chooses what to do next.
type Policy interface {
	// See is told each step, resets included, and reports whether to reset rather than act again.
	// A world that cannot be reset goes on regardless.
	See(step piaget.Step) (reset bool)
	// Act returns the next action. If a mask forbids it, the step has the one that [world.Spec.Allowed] puts in its place.
	Act() []string
}

// A Finisher is a policy that knows when it is done. A run that sets no limit ends then, or after [MostSteps].
type Finisher interface {
	Policy
	Finished() bool
}

// The bounds on the actions in one of [Random]'s episodes.
const (
	shortestEpisode = 10
	longestEpisode  = 60
)

// Random returns a policy that draws uniformly among the actions allowed. It resets after 10 to 60 of them,
// because a system with a dead end, such as a closed connection, shows nothing more once there.
func Random(spec world.Spec, seed uint64) Policy {
	return &random{spec: spec, masked: spec, rng: rand.New(rand.NewPCG(seed, policyStream))}
}

type random struct {
	spec, masked world.Spec
	rng          *rand.Rand
	episode      string
	left         int // actions until the next reset
}

func (r *random) See(step piaget.Step) bool {
	if step.Episode != r.episode {
		r.episode = step.Episode
		r.left = shortestEpisode + r.rng.IntN(longestEpisode-shortestEpisode+1)
	}
	r.masked = r.spec.Masked(step.Outputs)
	return r.left <= 0
}

func (r *random) Act() []string {
	r.left--
	return r.masked.RandomAction(r.rng)
}
