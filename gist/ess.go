package gist

// This file holds the loop of section 4.1 of the paper.

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/world"
)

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

// A learner is the inside of a [Learner].
type learner struct {
	*machine
	task    task
	seed    uint64
	steps   []*Follower // by controller
	echoes  *echoDetector
	changes *changeDetector
}

func newLearner(k knowledge, spec world.Spec, seed uint64) (_ *Learner, err error) {
	if spec.SingleReset {
		return nil, errors.New("a gist is learned over many trials, and the world cannot be reset; use the control agent")
	}
	l := &learner{machine: newMachine(&k), seed: seed, echoes: newEchoDetector(len(k.Sensors))}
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
	return &Learner{l}, nil
}

func (l *learner) gist() *Gist {
	k := l.clone()
	if k.Proven != nil && !agree(k.Proven, k.Root) {
		k.Root = k.Proven.Clone()
		k.Streak = proof
	}
	if m := newMachine(&k); len(k.Memory) > 0 {
		m.describeSchemas()
	}
	return &Gist{k}
}

func (l *learner) settled() bool {
	const triesEach = 12
	if l.Paper {
		return l.Quiet >= 20
	}
	var used []int
	for _, state := range l.states {
		used = lists.Including(used, state.Leaf.Controller)
	}
	return (l.Proven != nil || !l.seeks()) && l.Quiet >= 2*len(used)*len(l.Controllers)*triesEach
}

func (l *learner) trial(ctx context.Context, w world.World) (Result, error) {
	t := &trial{width: l.width()}
	rng := stream(l.seed, choiceStream, l.Trials)
	var (
		sensors    []string
		explore    explorer
		experiment *experiment
		watch      watch
	)
	resetSteps(l.steps)
	recalled, _ := l.recalled()
	see := func(o world.Outcome) {
		sensors = o.Sensors
		showSteps(l.steps, sensors)
		if t.features != nil && l.Goal != "" {
			t.rewards = append(t.rewards, -1)
		} else if t.features != nil {
			t.rewards = append(t.rewards, o.Reward)
		}
		for i, value := range sensors {
			t.features = append(t.features, l.Sensors[i].learn(value))
		}
		t.features = append(t.features, make([]float64, t.width-len(sensors))...)
		t.recall(t.ticks(), recalled, len(sensors))
	}
	act := func() []string {
		tick := t.ticks()
		row := t.row(tick)
		state := locate(l.Root, row)
		if tick == 0 {
			explore, experiment = l.explore(state.Leaf.index, rng)
			if explore == nil {
				explore = l.follow
			}
		}
		chosen := explore(moment{t, tick, state, watch.see(state, row, l.Horizon-tick)})
		t.controllers = append(t.controllers, uint16(chosen.controller))
		copy(row[len(l.Sensors):], chosen.parameters)
		if step := l.steps[chosen.controller]; step != nil {
			return step.choose(sensors).Action
		}
		return l.Controllers[chosen.controller].action(chosen.parameters)
	}
	result, end, err := l.task.play(ctx, w, stream(l.seed, trainStream, l.Trials).Uint64(), see, act)
	if err != nil {
		return result, err
	}
	t.end = end
	l.Trials++
	if t.ticks() > 0 {
		if l.Goal == "" {
			l.inferGoal(t)
		}
		l.learn(t, experiment)
	}
	return result, l.proposeRecall()
}

// inferGoal reads a goal into rewards. If the first trial's ticks mostly cost something, then to end a
// trial without a penalty is to reach the goal.
func (l *learner) inferGoal(t *trial) {
	if l.Horizon == 0 {
		l.Cost = max(-slices.Sorted(slices.Values(t.rewards))[t.ticks()/2], 0)
	}
	if l.seeks() && t.end == terminated && t.rewards[t.ticks()-1] > -2*l.Cost {
		t.end = reachedGoal
	}
}

// learn is one turn of the ESS loop: take in the experience, estimate the transitions, split, and solve again.
func (l *learner) learn(t *trial, e *experiment) {
	var tested *arm
	if e != nil {
		tested = l.judge(e, t)
	}
	l.Quiet++
	l.Unproven++
	if l.Proven != nil {
		l.Unproven = 0
	}
	l.remember(t)
	if l.seeks() && l.follows(t) {
		l.verify(t)
	}
	if l.settled() && l.Trials%10 != 0 {
		return
	}
	l.estimate()
	if _, goal := l.occupancy(l.starts); l.Proven != nil && agree(l.Proven, l.Root) && goal < reliably-0.05 {
		l.Proven = nil
		l.Earlier = nil
		l.Arms = nil
	}
	changed := false
	if l.Proven != nil {
		// The machine is blind to what the world hides, so where a gist works it is changed only by experiment.
		changed = l.improve(l.isFalseStart)
	} else if l.seeks() || l.Paper || l.Trials <= l.wandering() {
		changed = l.improve(anywhere)
	}
	switch {
	case l.Paper:
		changed = !l.settled() && l.splitAsPrinted() || changed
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
func (l *learner) remember(t *trial) {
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
		ticks -= l.Memory[0].ticks()
		l.Memory = l.Memory[1:]
	}
}
