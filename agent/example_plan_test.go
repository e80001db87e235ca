package agent_test

import (
	"context"
	"fmt"
	"log"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/agent"
	"github.com/piaget/piaget/world/builtin"
)

// Rules that were learned at random, with no goal in mind, are enough to plan by.
func ExampleNewPlan() {
	ctx := context.Background()
	flip, err := builtin.Open("flip")
	if err != nil {
		log.Fatal(err)
	}
	learner, err := piaget.NewLearner(flip.Spec().Layout(), piaget.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := agent.Run(ctx, flip, learner, agent.Options{Steps: 500}); err != nil {
		log.Fatal(err)
	}
	plan, err := agent.NewPlan(learner.Model(ctx), flip.Spec(), piaget.Task{Goal: `output == "1"`})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(plan)
	// Output:
	// Policy for the goal output == "1" (the first rule that fits)
	//   always  -> r  [states: 1]
	//   The steps hold evidence for its action in every state that it may pass through.
}
