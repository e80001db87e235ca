package gist

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/piaget/piaget/world"
)

// A Reason says why a controller ended: which decision region it came to.
type Reason int

const (
	// Running says that it has not ended.
	Running Reason = iota
	// NewState says that the trial began, or went into another state.
	NewState
	// OutOfBounds says that a sensor left the bounds of the controller's map.
	OutOfBounds
	// GoalReached says that the gist's goal is met.
	GoalReached
	// GoalOutOfReach says that the goal has never been reached from here in the time that is left.
	GoalOutOfReach
)

// String names the reason in plain words.
func (r Reason) String() string {
	return [...]string{"running", "new state", "out of bounds", "goal reached", "goal out of reach"}[r]
}

// A Decision is what a gist makes of one tick.
type Decision struct {
	// State is an index into [Description.States].
	State  int
	Reason Reason
	// Action is what to do next, whatever the reason.
	Action []string
}

// A Follower acts on a gist tick by tick, and learns nothing. It is not safe for concurrent use.
type Follower struct {
	k *knowledge
	task
	columns []int       // by sensor: its place among the world's, or -1
	steps   []*Follower // by controller
	row     []float64
	tick    int
	watch   watch
}

// Follow returns a follower for a world that has the gist's effectors, and the sensors that it reads.
func (g *Gist) Follow(spec world.Spec) (*Follower, error) { return follow(&g.k, spec) }

func follow(k *knowledge, spec world.Spec) (*Follower, error) {
	f := &Follower{k: k, row: make([]float64, k.width())}
	for _, s := range k.Sensors {
		f.columns = append(f.columns, slices.IndexFunc(spec.Sensors, func(theirs world.Sensor) bool { return theirs.Name == s.Name }))
	}
	var err error
	walk(k.Root, nil, func(_ *region, bounds []side) {
		for _, b := range bounds {
			for _, read := range k.reads(b.Feature) {
				if f.columns[read] < 0 {
					err = fmt.Errorf("the gist reads sensor %q, which the world lacks", k.Sensors[read].Name)
				}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	if f.steps, err = k.connect(spec); err != nil {
		return nil, err
	}
	f.task, err = newTask(k, spec)
	return f, err
}

// connect checks that a world takes every controller's action, and returns followers for the steps.
func (k *knowledge) connect(spec world.Spec) (steps []*Follower, err error) {
	steps = make([]*Follower, len(k.Controllers))
	for i, c := range k.Controllers {
		if c.Step != nil {
			steps[i], err = c.Step.Gist.Follow(spec)
		} else {
			_, err = spec.Indices(k.usualAction(c))
		}
		if err != nil {
			return nil, fmt.Errorf("the world cannot carry out the gist's %s: %w", c.name(k.Effectors), err)
		}
	}
	return steps, nil
}

// Reset readies the follower for a new trial.
func (f *Follower) Reset() { f.tick, f.watch = 0, watch{} }

// Decide takes the sensors' values after a reset or an action, in the world's order.
func (f *Follower) Decide(sensors []string) (Decision, error) {
	if err := checkReading(sensors, f.spec); err != nil {
		return Decision{}, err
	}
	return f.decide(sensors), nil
}

func (f *Follower) decide(sensors []string) Decision {
	for i, column := range f.columns {
		switch s := &f.k.Sensors[i]; {
		case s.Sum != nil:
			f.row[i] = f.k.total(s.Sum, f.row)
		case column >= 0:
			f.row[i] = s.read(sensors[column])
		default:
			f.row[i] = math.NaN()
		}
	}
	state := locate(f.k.Root, f.row)
	d := Decision{State: state.Leaf.index, Reason: f.watch.see(state, f.row, f.k.Horizon-f.tick)}
	f.tick++
	if f.goal != nil && f.goal.Met(sensors) {
		d.Reason = GoalReached
	}
	if step := f.steps[state.Leaf.Controller]; step != nil {
		d.Action = step.decide(sensors).Action
	} else {
		d.Action = f.k.usualAction(f.k.Controllers[state.Leaf.Controller])
	}
	return d
}

// Trial follows the gist through one episode.
func (f *Follower) Trial(ctx context.Context, w world.World, seed uint64) (Result, error) {
	f.Reset()
	var d Decision
	result, _, err := f.play(ctx, w, seed, func(o world.Outcome) { d = f.decide(o.Sensors) }, func() []string { return d.Action })
	return result, err
}

// A Score sums up some trials.
type Score struct {
	Trials int
	// Won is the share that reached the goal.
	Won float64
	// Ticks and Reward are the means over all of them.
	Ticks, Reward float64
}

// Add counts one more trial.
func (s *Score) Add(r Result) {
	won := 0.0
	if r.Won {
		won = 1
	}
	s.Trials++
	n := float64(s.Trials)
	s.Won += (won - s.Won) / n
	s.Ticks += (float64(r.Ticks) - s.Ticks) / n
	s.Reward += (r.Reward - s.Reward) / n
}

// Test follows the gist through so many trials, which the seed fixes, and learns nothing.
func (g *Gist) Test(ctx context.Context, w world.World, trials int, seed uint64) (Score, error) {
	f, err := g.Follow(w.Spec())
	if err != nil {
		return Score{}, err
	}
	var score Score
	for trial := range trials {
		result, err := f.Trial(ctx, w, stream(seed, testStream, trial).Uint64())
		if err != nil {
			return score, err
		}
		score.Add(result)
	}
	return score, nil
}
