// Package learntest has logs of small systems whose truth is known, for the tests of the packages that take a model.
package learntest

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/learn"
	"github.com/piaget/piaget/internal/model"
)

// A Log is some steps, whose lines count from 1.
type Log struct {
	Layout experience.Layout
	Steps  []experience.Step
}

// Door returns a log of a door that a push opens unless it is locked, which no column shows. It starts
// unlocked in each episode of 20 steps. If it relocks, a push that opens it also locks it.
func Door(steps int, seed uint64, relocks bool) Log {
	log := Log{Layout: experience.Layout{Inputs: []string{"action"}, Outputs: []string{"door"}}}
	rng, locked := rand.New(rand.NewPCG(seed, 0)), false
	for line := 1; line <= steps; line++ {
		action, door := [...]string{"lock", "unlock", "push", "push", "wait"}[rng.IntN(5)], "shut"
		switch {
		case action == "lock" || action == "unlock":
			locked = action == "lock"
		case action == "push" && !locked:
			door, locked = "open", relocks
		}
		last := line%20 == 0
		log.Steps = append(log.Steps, experience.Step{Inputs: []string{action}, Outputs: []string{door}, Last: last, Line: line})
		locked = locked && !last
	}
	return log
}

// Tank returns a log of a pump that turns on once the level is below 20, and off once it is above a limit.
func Tank(steps int, seed uint64, limit float64) Log {
	log := Log{Layout: experience.Layout{Outputs: []string{"level", "pump"}, Numbers: []string{"level"}}}
	rng, level, pump := rand.New(rand.NewPCG(seed, 0)), 30.0, "off"
	for line := 1; line <= steps; line++ {
		level += map[string]float64{"on": 1, "off": -0.7}[pump] + rng.NormFloat64()/10
		if level < 20 {
			pump = "on"
		} else if level > limit {
			pump = "off"
		}
		log.Steps = append(log.Steps, experience.Step{Outputs: []string{strconv.FormatFloat(level, 'f', 3, 64), pump}, Line: line})
	}
	return log
}

// Feed gives the log's steps to a learner, and returns its model.
func (l Log) Feed(t testing.TB, learner *learn.Learner) *model.Model {
	t.Helper()
	for _, step := range l.Steps {
		if err := learner.Observe(t.Context(), step); err != nil {
			t.Fatal(err)
		}
	}
	return learner.Model(t.Context())
}

// Learner returns one for the log that has seen no step yet.
func (l Log) Learner(t testing.TB, options learn.Options) *learn.Learner {
	t.Helper()
	learner, err := learn.NewLearner(l.Layout, options)
	if err != nil {
		t.Fatal(err)
	}
	return learner
}

// Model returns what is learned from the log.
func (l Log) Model(t testing.TB) *model.Model {
	t.Helper()
	return l.Feed(t, l.Learner(t, learn.Options{}))
}
