package experiment

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/experiment/curves"
	"github.com/piaget/piaget/world"
)

// A course is how one condition went in one replication.
type course struct {
	Scores []float64 `json:"scores"`
	// Model is what had been learned by the end.
	Model piaget.Explanation `json:"model"`
}

// replicate runs one replication. Its courses are in the order of [curves.Names].
func (d Design) replicate(ctx context.Context, number int) (courses [3]course, err error) {
	var learnedA *piaget.Model
	run := func(condition string, task Task) (course, error) {
		w, err := task.open()
		if err != nil {
			return course{}, err
		}
		defer world.Close(w)
		var from *piaget.Model
		if condition == "AB" {
			from = learnedA
		}
		// Each condition has its own training trials, since the statistics take them as independent.
		p, err := d.newPupil(ctx, task, w, from, seedFor(d.Seed, condition, number))
		if err != nil {
			return course{}, err
		}
		c, err := teach(ctx, p, d.testPoints(task))
		if condition == "A" {
			learnedA = p.learned.Model
		}
		return c, err
	}
	for i, task := range d.conditionTasks() {
		if courses[i], err = run(curves.Names[i], task); err != nil {
			return courses, fmt.Errorf("replication %d, condition %s: %w", number, curves.Names[i], err)
		}
	}
	return courses, nil
}

// conditionTasks returns the task that each condition is tested on.
func (d Design) conditionTasks() [3]Task { return [3]Task{d.A, d.B, d.B} }

// testPoints returns the numbers of training trials after which there is a test.
func (d Design) testPoints(task Task) (points []int) {
	for trials := 0; trials < task.Trials; trials += d.TestEvery {
		points = append(points, trials)
	}
	return append(points, task.Trials)
}

func teach(ctx context.Context, p *pupil, testPoints []int) (c course, err error) {
	for i, trials := range testPoints {
		if i > 0 {
			if err := p.train(ctx, trials-testPoints[i-1]); err != nil {
				return c, err
			}
		}
		score, err := p.test(ctx)
		if err != nil {
			return c, err
		}
		c.Scores = append(c.Scores, score)
	}
	c.Model = p.explain()
	return c, ctx.Err() // the rule learner cuts its work short without an error
}

// seedFor derives a seed from what it is for, so that no result depends on the order of the work.
func seedFor(purpose ...any) uint64 {
	sum := sha256.Sum256(fmt.Appendln(nil, purpose...))
	return binary.LittleEndian.Uint64(sum[:])
}
