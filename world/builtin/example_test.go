package builtin_test

import (
	"fmt"
	"log"

	"github.com/piaget/piaget/world/builtin"
)

func ExampleOpen() {
	w, err := builtin.Open("flip")
	if err != nil {
		log.Fatal(err)
	}
	if _, err := w.Reset(1); err != nil {
		log.Fatal(err)
	}
	for _, action := range []string{"r", "r", "l"} {
		outcome, err := w.Step([]string{action})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(action, outcome.Sensors)
	}
	// Output:
	// r [1]
	// r [0]
	// l [1]
}
