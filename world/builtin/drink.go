package builtin

import (
	"math/rand/v2"

	"github.com/piaget/piaget/world"
)

const (
	canWorth = 3
	coinCost = 1
	stepCost = 0.1

	// drinkStream keeps the machines apart from the draws of an agent that uses the same seed.
	drinkStream = 0x6472696e6b
)

// A drinkMachine is the one in front of the agent, in an endless row of which half are broken.
type drinkMachine struct {
	spec        world.Spec
	chance      *rand.Rand
	works, coin bool
}

func newDrinkMachine() *drinkMachine {
	d := &drinkMachine{spec: world.Spec{
		Effectors: []world.Effector{{Name: world.Action, Values: []string{"insert", "press", "go"}}},
		Sensors: []world.Sensor{
			{Name: "light", Values: []string{"off", "on"}},
			{Name: "can", Values: []string{"no", "yes"}},
		},
		Reward: true,
		Description: world.Description{
			Actions: "insert a coin, press the button, or go to another machine. Half of the machines are broken.",
			Sensors: "A press on a working machine gives a can if it holds a coin, and otherwise turns the light on for one step.",
			Rewards: "3 for a can, -1 for each coin inserted, and -0.1 for every step.",
			Source:  calmPaper + ", section 7. The rewards and the share of broken machines are ours.",
		},
	}}
	d.restart(0)
	return d
}

func (d *drinkMachine) Spec() world.Spec { return d.spec }

func (d *drinkMachine) Reset(seed uint64) (world.Outcome, error) {
	d.restart(seed)
	return world.Outcome{Sensors: []string{"", ""}}, nil
}

func (d *drinkMachine) Step(action []string) (world.Outcome, error) {
	if _, err := d.spec.Indices(action); err != nil {
		return world.Outcome{}, err
	}
	light := "off"
	can := "no"
	reward := -stepCost
	switch action[0] {
	case "insert":
		d.coin = d.works // a broken machine swallows it
		reward -= coinCost
	case "press":
		if d.coin {
			can, d.coin = "yes", false
			reward += canWorth
		} else if d.works {
			light = "on"
		}
	case "go":
		d.goToAnother()
	}
	return world.Outcome{Sensors: []string{light, can}, Reward: reward}, nil
}

func (d *drinkMachine) restart(seed uint64) {
	d.chance = rand.New(rand.NewPCG(seed, drinkStream))
	d.goToAnother()
}

func (d *drinkMachine) goToAnother() { d.works, d.coin = d.chance.IntN(2) == 0, false }
