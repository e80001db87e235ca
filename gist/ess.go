package gist

// This file holds the loop of section 4.1 of the paper.

import (
	"context"
	"errors"
	"math/rand/v2"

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
	allowedStream = iota
	trainStream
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
	rival   *conjecture // or nil
	solver  Solver      // or nil
	// changed and retreated are the trials at which a change was last made, and taken back.
	changed, retreated int
	audit              audit
	spans              *spans // only as published
}

func newLearner(k knowledge, spec world.Spec, seed uint64) (_ *Learner, err error) {
	if spec.SingleReset {
		return nil, errors.New("a gist is learned over many trials, and the world cannot be reset; use the control agent")
	}
	l := &learner{machine: newMachine(&k), seed: seed, echoes: newEchoDetector(len(k.Sensors))}
	l.changes = &changeDetector{squares: make([]float64, len(k.Sensors))}
	l.spans = newSpans(k.Sensors)
	for _, t := range k.Memory {
		l.spans.add(t)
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
	if k.onTrial() {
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
	switch {
	case l.Paper:
		return l.Quiet >= tau
	case l.seeks():
		return l.LeftToGain != nil
	}
	return l.quietFor(triesEach)
}

func (l *learner) trial(ctx context.Context, w world.World) (Result, error) {
	t := &trial{width: l.width()}
	rng := stream(l.seed, choiceStream, l.Trials)
	var (
		sensors []string
		action  []string // the last
		explore explorer
		learn   func(*trial)
		watch   watch
	)
	resetSteps(l.steps)
	recalled, _ := l.recalled()
	see := func(o world.Outcome) {
		sensors = o.Sensors
		showSteps(l.steps, sensors, action)
		if t.features != nil && l.Goal != "" {
			t.rewards = append(t.rewards, -1)
		} else if t.features != nil {
			t.rewards = append(t.rewards, o.Reward)
		}
		for i, value := range sensors {
			t.features = append(t.features, l.Sensors[i].learn(value))
		}
		t.features = append(t.features, make([]float64, t.width-len(sensors))...)
		t.recall(t.ticks(), recalled, action, len(sensors))
	}
	act := func() []string {
		tick := t.ticks()
		row := t.row(tick)
		state := locate(l.Root, row)
		if tick == 0 {
			explore, learn = l.explore(state.Leaf.index, rng)
		}
		chosen := explore(moment{t, tick, state, watch.see(state, row, l.Horizon-tick)})
		t.controllers = append(t.controllers, uint16(chosen.controller))
		copy(row[len(l.Sensors):], chosen.parameters)
		if step := l.steps[chosen.controller]; step != nil {
			action = step.choose(sensors).Action
		} else {
			action = l.Controllers[chosen.controller].action(chosen.parameters)
		}
		return action
	}
	result, end, err := l.task.play(ctx, w, stream(l.seed, trainStream, l.Trials).Uint64(), see, act)
	if err != nil {
		return result, err
	}
	t.end = end
	l.Trials++
	if t.ticks() > 0 {
		learn(t)
	}
	return result, l.proposeRecall()
}

// learn takes in a trial that was no experiment.
func (l *learner) learn(t *trial) {
	t = l.remember(t)
	l.Quiet++
	switch {
	case l.rival != nil:
		l.weigh(t)
	case l.seeks() && l.follows(t):
		if l.Proven != nil && !l.onTrial() {
			l.auditOwn(t)
		}
		l.verify(t)
	}
	l.revise()
}

// learnFrom takes in the trial of an experiment, which may not have come to anything that it offered.
func (l *learner) learnFrom(e *experiment, t *trial) {
	if e.ticks == nil {
		l.learn(t)
		return
	}
	l.judge(e, l.remember(t))
	l.Quiet++
	l.revise()
}

// revise is the rest of a turn of the ESS loop: estimate the transitions, split, and solve again.
func (l *learner) revise() {
	const describeEvery = 10
	if l.Quiet == 0 {
		l.LeftToGain = nil
	}
	if l.settled() && l.Trials%describeEvery != 0 {
		return
	}
	l.estimate()
	if l.Proven != nil && !l.onTrial() && l.unreliable() {
		l.Proven = nil
		l.Earlier = nil
		l.LeftToGain = nil
	}
	l.Unproven++
	if l.Proven != nil {
		l.Unproven = 0
	}
	if l.onTrial() || l.Proven == nil && l.Streak > 0 && l.Streak < proof {
		return // it is left to prove itself
	}
	changed := !l.settled()
	switch {
	case !changed:
	case l.reviseByMachine():
		l.Streak = 0
	case (l.Proven != nil || !l.seeks()) && l.adopt(), l.Proven != nil && l.fillSliver():
		l.Streak = proof - 1 // the experiments count as wins
	default:
		changed = false
	}
	if changed {
		l.Quiet = 0
		l.changed = l.Trials
	}
	if changed || l.Trials%probation == 0 && !l.settled() {
		l.merge()
	}
	if changed || l.Trials%describeEvery == 0 {
		l.describeSchemas()
	}
}

// reviseByMachine improves the policy and splits a state by the transitions, and reports whether anything changed.
// The machine is blind to what the world hides, so where a gist works it is changed only by experiment.
func (l *learner) reviseByMachine() bool {
	const splitEvery = 4
	if l.Proven == nil {
		improved := (l.seeks() || l.Trials <= l.wandering()) && l.improve(anywhere)
		return l.splitByEntropy() || improved
	}
	if l.Trials < l.retreated+probation/2 { // or it would make the same mistake at once
		return false
	}
	return l.improve(l.isFalseStart) || l.fallBack() || l.Trials%splitEvery == 0 && l.splitByEntropy()
}

// remember adds a trial to the memory, and forgets the oldest beyond its limits. It returns the trial as remembered.
func (l *learner) remember(t *trial) *trial {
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
	if l.Goal == "" && l.inferGoal() {
		l.machine = newMachine(l.knowledge)
	}
	return l.Memory[len(l.Memory)-1]
}
