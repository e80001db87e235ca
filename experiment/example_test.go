package experiment_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/piaget/piaget/experiment"
)

// Hyper-flip looks just like flip from outside, so rules learned in one hold at once in the other.
func Example() {
	dir, err := os.MkdirTemp("", "flip")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	design := experiment.NewDesign("flip", "hyper-flip")
	design.A.Trials, design.B.Trials, design.TestEvery = 20, 4, 2
	store, err := experiment.Open(dir, design)
	if err != nil {
		log.Fatal(err)
	}
	if err := store.Run(context.Background(), store.Missing(), nil); err != nil {
		log.Fatal(err)
	}
	results, err := store.Results()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("transfer helped:", results.P < 0.05)
	// Output: transfer helped: true
}
