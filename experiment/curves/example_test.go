package curves_test

import (
	"fmt"
	"log"

	"github.com/piaget/piaget/experiment/curves"
)

func ExampleCompare() {
	trials := []float64{0, 20, 40}
	afresh := curves.Condition{Trials: trials, Scores: [][]float64{{60, 40, 20}, {60, 50, 20}, {60, 30, 20}, {60, 40, 20}}}
	afterA := curves.Condition{Trials: trials, Scores: [][]float64{{30, 20, 10}, {30, 15, 10}, {30, 25, 10}, {30, 20, 10}}}
	c, err := curves.Compare(afresh, afterA, curves.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("ratio %.1f (%.1f to %.1f), significant: %v\n", *c.Ratio, *c.Low, *c.High, c.P < 0.05)
	// Output: ratio 2.0 (1.8 to 2.3), significant: true
}
