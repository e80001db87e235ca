package piaget_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/piaget/piaget"
)

// learnDoor watches a door that opens unless it has been locked. No column shows the lock.
func learnDoor() *piaget.Model {
	ctx := context.Background()
	learner, err := piaget.NewLearner(piaget.Layout{Inputs: []string{"action"}, Outputs: []string{"door"}}, piaget.Options{})
	if err != nil {
		log.Fatal(err)
	}
	rng, locked := rand.New(rand.NewPCG(1, 2)), false
	for range 300 {
		action, door := []string{"lock", "unlock", "push"}[rng.IntN(3)], "shut"
		if action != "push" {
			locked = action == "lock"
		} else if !locked {
			door = "open"
		}
		if err := learner.Observe(ctx, piaget.Step{Inputs: []string{action}, Outputs: []string{door}}); err != nil {
			log.Fatal(err)
		}
	}
	return learner.Model(ctx)
}

func Example() {
	fmt.Print(learnDoor().Explain())
	// Output:
	// Rules
	//   action = push, if hidden1 is set    -> door = open  [70 steps]
	//   action = lock or unlock             -> door = shut  [192 steps]
	//   action = push, if hidden1 is clear  -> door = shut  [38 steps]
	//
	// hidden1 is a switch, set or clear
	//   decides          door when action = push
	//   is set when      action = unlock  [92 steps]
	//   is cleared when  action = lock    [99 steps]
	//   otherwise        stays as it is
}

func ExampleTracker() {
	tracker := learnDoor().Tracker()
	if err := tracker.Observe(piaget.Step{Inputs: []string{"unlock"}, Outputs: []string{"shut"}}); err != nil {
		log.Fatal(err)
	}
	predictions, err := tracker.Predict("", "push")
	if err != nil {
		log.Fatal(err)
	}
	p := predictions[0]
	fmt.Printf("%s will be %s (%.2f), because: %v\n", p.Output, p.Value, p.Probability, p.Rule)
	// Output:
	// door will be open (0.99), because: action = push, if hidden1 is set -> door = open
}
