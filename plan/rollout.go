package plan

import "math/rand/v2"

// An episode is a rollout at some step. Its belief is nil once it has ended.
type episode struct {
	state, observation int
	belief             Belief
}

func (m POMDP) begin(rng *rand.Rand) episode {
	r := draw(m.Starts, rng)
	if r.Next == End {
		return episode{}
	}
	return episode{r.Next, r.Observation, m.Begin(r.Observation)}
}

func (m POMDP) advance(e episode, action int, rng *rand.Rand) episode {
	r := draw(m.Results[e.state][action], rng)
	if r.Next == End {
		return episode{}
	}
	return episode{r.Next, r.Observation, m.After(e.belief, action, r.Observation)}
}

func draw(results []Result, rng *rand.Rand) Result {
	left := rng.Float64()
	for _, r := range results {
		left -= r.Probability
		if left < 0 {
			return r
		}
	}
	return results[len(results)-1]
}
