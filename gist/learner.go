package gist

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/world"
)

// DefaultLimit is the most ticks in a trial, unless [Options] say otherwise.
const DefaultLimit = 1000

// Options set a learner's task. The zero value pursues the world's own goal or, if it has none, its reward.
type Options struct {
	// Goal is a condition on the sensors (see [world.NewGoal]), to be met in as few ticks as possible.
	Goal string
	// Reward pursues the reward even if the world has a goal.
	Reward bool
	// Limit ends a trial after so many ticks, if the world has not. Zero means [DefaultLimit].
	Limit int
	// Steps are finished gists to use as controllers, beside the world's own actions.
	Steps []Step
	// Paper selects ESS as published: its split score and thresholds, random exploration among a few
	// controllers a state, and forgetting after every split. There are no experiments and no merges.
	Paper bool
	// Seed decides the training trials and the exploration.
	Seed uint64
}

const (
	// The memory holds the latest trials, up to either limit. That keeps the cost of a trial flat.
	mostTrials = 120
	mostTicks  = 1 << 15

	// proof is the number of trials in a row that a changed gist must win before Jean builds on it.
	proof = 3
	// reliably is the chance of reaching the goal that a proven gist must also have, by its transitions.
	reliably = 0.85
)

// Separate streams keep training, tests and exploration apart under one seed.
const (
	trainStream = iota + 1
	testStream
	choiceStream
)

func stream(seed uint64, kind, n int) *rand.Rand {
	const scramble = 0x9e3779b97f4a7c15
	return rand.New(rand.NewPCG(seed, uint64(n<<2|kind)*scramble))
}

// A Learner runs Experimental State Splitting on one task. It is not safe for concurrent use.
type Learner struct {
	*machine
	task    task
	seed    uint64
	steps   []*Follower // by controller
	echoes  *echoDetector
	changes *changeDetector
}

// NewLearner returns a learner whose gist has one state, and the goal.
func NewLearner(spec world.Spec, options Options) (*Learner, error) {
	k, err := blank(spec, options)
	if err != nil {
		return nil, err
	}
	return newLearner(k, spec, options.Seed)
}

func newLearner(k knowledge, spec world.Spec, seed uint64) (l *Learner, err error) {
	l = &Learner{machine: newMachine(&k), seed: seed, echoes: newEchoDetector(len(k.Sensors))}
	l.changes = &changeDetector{squares: make([]float64, len(k.Sensors))}
	for _, t := range k.Memory {
		l.echoes.add(t)
		l.changes.add(t)
	}
	if l.steps, err = k.connect(spec); err != nil {
		return nil, err
	}
	if l.task, err = newTask(&k, spec); err != nil {
		return nil, err
	}
	return l, nil
}

// Gist returns what has been learned so far, without any change that is still on trial. Asking
// does not change what is learned next.
func (l *Learner) Gist() *Gist {
	g := &Gist{l.clone()}
	if g.Proven != nil && !g.Proven.agrees(g.Root) {
		g.Root, g.Streak = g.Proven.clone(), proof
	}
	if m := newMachine(&g.knowledge); len(g.Memory) > 0 {
		m.describeSchemas()
	}
	return g
}

// Settled reports whether the policy is epsilon-optimal as far as Jean can tell: it has neither failed
// nor been improved on while every kind of experiment could be tried several times. A settled learner
// follows its gist, and starts to experiment again if that fails.
func (l *Learner) Settled() bool {
	const triesEach = 12
	if l.Paper {
		return l.Quiet >= 20
	}
	var used []int
	for _, state := range l.states {
		if !slices.Contains(used, state.Controller) {
			used = append(used, state.Controller)
		}
	}
	return (l.Proven != nil || !l.seeks()) && l.Quiet >= 2*len(used)*len(l.Controllers)*triesEach
}

// Train runs so many training trials.
func (l *Learner) Train(ctx context.Context, w world.World, trials int) error {
	for range trials {
		if _, err := l.Trial(ctx, w); err != nil {
			return err
		}
	}
	return nil
}

// Trial runs one training trial and learns from it. If ctx is done or the world fails, it returns
// the error, and the learner is as it was before the trial.
func (l *Learner) Trial(ctx context.Context, w world.World) (Result, error) {
	t := &trial{width: l.width()}
	rng := stream(l.seed, choiceStream, l.Trials)
	var (
		sensors    []string
		explore    explorer
		experiment *experiment
		watch      watch
	)
	see := func(o world.Outcome) {
		if sensors = o.Sensors; t.features != nil && l.Goal != "" {
			t.rewards = append(t.rewards, -1)
		} else if t.features != nil {
			t.rewards = append(t.rewards, o.Reward)
		}
		for i, value := range sensors {
			t.features = append(t.features, l.Sensors[i].learn(value))
		}
		t.features = append(t.features, make([]float64, len(l.Effectors))...)
	}
	act := func() []string {
		tick := t.ticks()
		row := t.row(tick)
		state := l.Root.locate(row)
		if tick == 0 {
			if explore, experiment = l.explore(state.index, rng); explore == nil {
				explore = l.follow
			}
		}
		chosen := explore(moment{t, tick, state, watch.see(state, row, l.Horizon-tick)})
		t.controllers = append(t.controllers, uint16(chosen.controller))
		copy(row[len(sensors):], chosen.parameters)
		if step := l.steps[chosen.controller]; step != nil {
			return step.decide(sensors).Action
		}
		return l.Controllers[chosen.controller].action(chosen.parameters)
	}
	result, end, err := l.task.play(ctx, w, stream(l.seed, trainStream, l.Trials).Uint64(), see, act)
	if err != nil {
		return result, err
	}
	t.end = end
	if l.Trials++; t.ticks() > 0 {
		if l.Goal == "" {
			l.inferGoal(t)
		}
		l.learn(t, experiment)
	}
	return result, nil
}

// inferGoal reads a goal into rewards. If the first trial's ticks mostly cost something, then to end a
// trial without a penalty is to reach the goal.
func (l *Learner) inferGoal(t *trial) {
	if l.Horizon == 0 {
		l.Cost = max(-slices.Sorted(slices.Values(t.rewards))[t.ticks()/2], 0)
	}
	if l.seeks() && t.end == terminated && t.rewards[t.ticks()-1] > -2*l.Cost {
		t.end = reachedGoal
	}
}

// learn is one turn of the ESS loop: take in the experience, estimate the transitions, split, and solve again.
func (l *Learner) learn(t *trial, e *experiment) {
	var tested *arm
	if e != nil {
		tested = l.judge(e, t)
	}
	l.Quiet++
	if l.Unproven++; l.Proven != nil {
		l.Unproven = 0
	}
	l.remember(t)
	if l.seeks() && l.follows(t) {
		l.verify(t)
	}
	if l.Settled() && l.Trials%10 != 0 {
		return
	}
	l.estimate()
	if _, goal := l.occupancy(l.starts); l.Proven != nil && l.Proven.agrees(l.Root) && goal < reliably-0.05 {
		l.Proven, l.Earlier, l.Arms = nil, nil, nil
	}
	// The machine is blind to what the world hides, so a gist that works is changed only by experiment.
	changed := l.Proven == nil && (l.seeks() || l.Paper || l.Trials <= l.wandering()) && l.improve()
	switch {
	case l.Paper:
		changed = !l.Settled() && l.splitAsPrinted() || changed
	case tested != nil && l.adopt(tested), (l.Proven == nil || l.Trials%4 == 0) && l.splitByEntropy():
		changed = true
	}
	if changed {
		l.Quiet, l.Streak = 0, 0
	}
	if !l.Paper && (changed || l.Trials%probation == 0) {
		l.merge()
	}
	if len(l.Memory) > 0 && (changed || l.Trials%10 == 0) {
		l.describeSchemas()
	}
}

// remember adds a trial to the memory, and forgets the oldest beyond its limits.
func (l *Learner) remember(t *trial) {
	l.echoes.add(t)
	l.changes.add(t)
	l.Memory = append(l.Memory, t)
	if t.ticks() > l.Horizon {
		l.Horizon = t.ticks()
		l.machine = newMachine(l.knowledge) // the discount has changed
	} else {
		l.arcs = append(l.arcs, l.cutIntoArcs(t)...)
	}
	ticks := 0
	for _, t := range l.Memory {
		ticks += t.ticks()
	}
	for len(l.Memory) > mostTrials || ticks > mostTicks && len(l.Memory) > mostTrials/4 {
		for len(l.arcs) > 0 && l.arcs[0].trial == l.Memory[0] {
			l.arcs = l.arcs[1:]
		}
		ticks, l.Memory = ticks-l.Memory[0].ticks(), l.Memory[1:]
	}
}
