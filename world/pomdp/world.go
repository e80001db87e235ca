package pomdp

import (
	"fmt"
	"math/rand/v2"

	"github.com/piaget/piaget/world"
)

// EpisodeSteps is the number of actions after which an episode is truncated.
const EpisodeSteps = 200

// stream keeps the world's chance apart from the draws of an agent that uses the same seed.
const stream = 0x706f6d6470

// leastDiscount stands for 0, which in a [world.Spec] means that none is stated.
const leastDiscount = 1e-9

// World runs the process as a world with the effector "action", the sensor "observation" and a reward.
// An episode starts in a state drawn from the start belief, with nothing seen.
func (p *Process) World(source string) world.World {
	r := &running{process: p, spec: world.Spec{
		Effectors: []world.Effector{{Name: world.Action, Values: p.Actions}},
		Sensors:   []world.Sensor{{Name: "observation", Values: p.Observations}},
		Reward:    true,
		Discount:  max(p.Discount, leastDiscount),
		Description: world.Description{
			Actions: "Those of a POMDP file.",
			Sensors: fmt.Sprintf("observation depends on the action and the state reached. The %d states are hidden.", len(p.States)),
			Rewards: fmt.Sprintf("Those of the file. An episode is cut short after %d steps.", EpisodeSteps),
			Source:  source,
		},
	}}
	r.restart(0)
	return r
}

type running struct {
	process      *Process
	spec         world.Spec
	chance       *rand.Rand
	state, steps int
}

func (r *running) Spec() world.Spec { return r.spec }

func (r *running) Reset(seed uint64) (world.Outcome, error) {
	r.restart(seed)
	return world.Outcome{Sensors: []string{""}}, nil
}

func (r *running) restart(seed uint64) {
	r.chance = rand.New(rand.NewPCG(seed, stream))
	r.state, r.steps = r.process.start.draw(r.chance), 0
}

func (r *running) Step(action []string) (world.Outcome, error) {
	indices, err := r.spec.Indices(action)
	if err != nil {
		return world.Outcome{}, err
	}
	result := r.process.draw(r.state, indices[0], r.chance)
	r.state, r.steps = result.State, r.steps+1
	return world.Outcome{
		Sensors:   []string{r.process.Observations[result.Observation]},
		Reward:    result.Reward,
		Truncated: r.steps >= EpisodeSteps,
	}, nil
}
