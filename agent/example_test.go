package agent_test

import (
	"context"
	"fmt"
	"log"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/agent"
	"github.com/piaget/piaget/world/builtin"
)

func ExampleRun() {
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
	for _, element := range learner.Model(ctx).Explain().Hidden {
		fmt.Println(element.Name, element.Values, "decides", element.Decides[0].Column)
	}
	// Output: hidden1 [clear set] decides output
}
