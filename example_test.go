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
	// hidden1 is a switch, set or clear
	//   set means        unlock came after lock
	//   decides          door when action = push
	//   is set when      action = unlock  [92 steps]
	//   is cleared when  action = lock    [99 steps]
	//   otherwise        stays as it is
	//
	// Rules
	//   action = push, if unlock came after lock  -> door = open  [70 steps]
	//   action = push, if lock came after unlock  -> door = shut  [38 steps]
	//   action = lock or unlock                   -> door = shut  [192 steps]
	//
	// The whole machine: 2 states, with action / door
	//   q0, at the start
	//     lock / shut  -> q1
	//     push / open
	//     unlock / shut
	//   q1, after lock
	//     lock or push / shut
	//     unlock / shut  -> q0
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
	// door will be open (0.99), because: action = push, if unlock came after lock -> door = open
}

func ExampleChecker() {
	checker, err := learnDoor().Checker(piaget.CheckOptions{})
	if err != nil {
		log.Fatal(err)
	}
	var incidents []piaget.Incident
	for _, row := range [][2]string{{"unlock", "shut"}, {"push", "open"}, {"lock", "shut"}, {"push", "open"}} {
		over, err := checker.Check(piaget.Step{Inputs: row[:1], Outputs: row[1:]})
		if err != nil {
			log.Fatal(err)
		}
		incidents = append(incidents, over...)
	}
	for _, incident := range append(incidents, checker.End()...) {
		fmt.Print(incident)
	}
	// Output:
	// Line 4: door showed open instead of shut
	//   line 4, door: expected shut, saw open
	//     action = push, if lock came after unlock -> door = shut [38 steps]
}

// learnTank watches a pump that starts when a tank's level is below 3, and stops when it is above a limit.
func learnTank(limit float64) *piaget.Model {
	ctx := context.Background()
	learner, err := piaget.NewLearner(piaget.Layout{Outputs: []string{"level", "pump"}, Numbers: []string{"level"}}, piaget.Options{})
	if err != nil {
		log.Fatal(err)
	}
	rng, level, pump := rand.New(rand.NewPCG(1, 2)), 4.0, "off"
	for range 2000 {
		level += map[string]float64{"on": 0.2, "off": -0.1}[pump] + 0.01*rng.NormFloat64()
		if level < 3 {
			pump = "on"
		} else if level > limit {
			pump = "off"
		}
		if err := learner.Observe(ctx, piaget.Step{Outputs: []string{fmt.Sprintf("%.3f", level), pump}}); err != nil {
			log.Fatal(err)
		}
	}
	return learner.Model(ctx)
}

func ExampleExplanation_About() {
	about, err := learnTank(4.5).Explain().About("pump")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(about.Controls[0])
	// Output:
	// pump follows level, with hysteresis
	//   turns on when level falls below 3     [82 times]
	//   turns off when level rises above 4.5  [82 times]
}

// A measurement is predicted with an interval that holds 95% of its values.
func ExampleTracker_measurements() {
	tracker := learnTank(4.5).Tracker()
	if err := tracker.Observe(piaget.Step{Outputs: []string{"3.5", "on"}}); err != nil {
		log.Fatal(err)
	}
	predictions, err := tracker.Predict("")
	if err != nil {
		log.Fatal(err)
	}
	p := predictions[0]
	fmt.Printf("%s will be %.2f, from %.2f to %.2f\n", p.Output, p.Estimate, p.Low, p.High)
	// Output:
	// level will be 3.70, from 3.68 to 3.72
}

func ExampleModel_Diff() {
	comparison, err := learnTank(4.5).Diff(learnTank(5))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(comparison)
	// Output:
	// pump
	//   before  turns off when level rises above 4.5
	//   after   turns off when level rises above 5
}
