package agent_test

import (
	"context"
	"fmt"
	"log"

	"github.com/piaget/piaget/agent"
	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/world/builtin"
)

func ExampleTrain() {
	w, err := builtin.Open("cat:scenario=push")
	if err != nil {
		log.Fatal(err)
	}
	learner, err := gist.NewLearner(w.Spec(), gist.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if _, _, err := agent.Train(context.Background(), w, learner, agent.Options{Episodes: 100}); err != nil {
		log.Fatal(err)
	}
	_, score, err := agent.Follow(context.Background(), w, learner.Gist(), agent.Options{Episodes: 20})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("won %.0f%% of %d trials\n", 100*score.Won, score.Trials)
	// Output: won 100% of 20 trials
}
