package gist

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/feature"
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
	columns  []int // by sensor that the world shows: its place among the world's, or -1
	recalled feature.Recalled
	steps    []*Follower // by controller
	// row holds the features of this tick, and before those of the last.
	row, before []float64
	action      []string // the last that it chose
	tick        int
	watch       watch
}

// Follow returns a follower for a world that has the gist's effectors, and the sensors that it reads.
func (g *Gist) Follow(spec world.Spec) (*Follower, error) { return follow(&g.k, spec) }

func follow(k *knowledge, spec world.Spec) (_ *Follower, err error) {
	f := &Follower{k: k, row: make([]float64, k.width())}
	f.recalled, _ = k.recalled()
	for _, s := range k.shown() {
		f.columns = append(f.columns, slices.IndexFunc(spec.Sensors, func(theirs world.Sensor) bool { return theirs.Name == s.Name }))
	}
	var needed []int
	for _, node := range k.Root.Splits() {
		needed = append(needed, node.Test.Feature)
	}
	for _, c := range k.Controllers {
		needed = append(needed, k.fedBack(c)...)
	}
	for _, read := range k.reads(needed...) {
		if !within(read, f.columns) || f.columns[read] < 0 {
			return nil, fmt.Errorf("the gist reads sensor %q, which the world lacks", k.Sensors[read].Name)
		}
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
func (f *Follower) Reset() {
	f.tick, f.watch = 0, watch{}
	f.before, f.action = nil, nil
	resetSteps(f.steps)
}

func resetSteps(steps []*Follower) {
	for _, step := range steps {
		if step != nil {
			step.Reset()
		}
	}
}

// Decide takes the sensors' values after a reset or an action, in the world's order. The action is taken
// to be that of the last decision.
func (f *Follower) Decide(sensors []string) (Decision, error) {
	if err := checkReading(sensors, f.spec); err != nil {
		return Decision{}, err
	}
	return f.decide(sensors), nil
}

func (f *Follower) decide(sensors []string) Decision {
	f.see(sensors, f.action)
	d := f.choose(sensors)
	f.action = slices.Clone(d.Action)
	return d
}

// see works out the features of a tick, which an action led to.
func (f *Follower) see(sensors, action []string) {
	for i, column := range f.columns {
		f.row[i] = math.NaN()
		if column >= 0 {
			f.row[i] = f.k.Sensors[i].read(sensors[column])
		}
	}
	f.recalled.Fill(f.row, f.before, action, len(f.columns))
	for i := len(f.columns) + len(f.recalled); i < len(f.k.Sensors); i++ {
		f.row[i] = f.k.total(f.k.Sensors[i].Sum, f.row)
	}
	f.before = append(f.before[:0], f.row...)
	showSteps(f.steps, sensors, action)
}

// showSteps shows a tick to all steps, since one that does not run now may recall it later.
func showSteps(steps []*Follower, sensors, action []string) {
	for _, step := range steps {
		if step != nil {
			step.see(sensors, action)
		}
	}
}

// choose decides on the tick that has just been seen.
func (f *Follower) choose(sensors []string) Decision {
	state := locate(f.k.Root, f.row)
	d := Decision{State: state.Leaf.index, Reason: f.watch.see(state, f.row, f.k.Horizon-f.tick)}
	f.tick++
	if f.goal != nil && f.goal.Met(sensors) {
		d.Reason = GoalReached
	}
	if step := f.steps[state.Leaf.Controller]; step != nil {
		d.Action = step.choose(sensors).Action
	} else {
		d.Action = f.k.actionAt(f.k.Controllers[state.Leaf.Controller], f.row)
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
