package agent

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/internal/active"
	"github.com/piaget/piaget/world"
	"github.com/piaget/piaget/world/mealy"
)

const experimentStream = 0x6578706572

// Experiment returns a policy that tests a world, to get right the rules of the learner that [Run] is given.
//
// This is active automata learning. Its hypothesis is the shortest deterministic Mealy machine that gives
// every step. It chooses the tests most likely to refute that, and advises the learner of it. If the world
// contradicts itself, it starts again and repeats each surprise before believing it. If that fails too, or
// the world is better told by rules than as one machine, it acts as [Random] does.
func Experiment(spec world.Spec, learner *piaget.Learner, seed uint64) Policy {
	const mostActions = 512
	actions, err := spec.Actions()
	if err != nil || len(actions) > mostActions {
		return Random(spec, seed)
	}
	e := &experimenter{
		spec: spec, actions: actions, random: Random(spec, seed), rng: rand.New(rand.NewPCG(seed, experimentStream)),
		numbers: map[string]int{},
	}
	for _, action := range actions {
		e.names = append(e.names, strings.Join(action, ","))
	}
	e.start()
	if model := learner.Sketch(); model.Steps() > 0 {
		e.recall(model)
	}
	learner.Heed(e)
	return e
}

type experimenter struct {
	spec    world.Spec
	actions [][]string
	names   []string // of the actions
	outputs []string
	numbers map[string]int // of the outputs
	random  Policy
	rng     *rand.Rand

	learner  *active.Learner // nil once given up
	tester   tester          // the active learner, or a majority vote in front of it
	recalled bool            // it holds steps of an earlier run
	begun    bool            // it has seen the episode's start
	first    []string        // what was seen at the first reset
	action   int
	steps    int // since the active learner's start
}

type tester interface {
	Begin()
	Cut()
	Next() int
	See(active.Step) error
}

func (e *experimenter) start() {
	e.learner = active.New(len(e.actions), !e.spec.SingleReset, e.rng)
	e.tester = e.learner
	e.recalled = false
	e.begun = false
	e.steps = 0
}

// fail goes on in the best way that the active learner's error leaves.
func (e *experimenter) fail(err error) {
	switch trusted := e.tester == tester(e.learner); {
	case e.recalled && (!e.spec.SingleReset || e.steps == 0): // the world may have changed since
		e.start()
	case errors.Is(err, active.ErrContradicted) && trusted && !e.spec.SingleReset:
		e.start()
		e.tester = &active.MajorityVote{Learner: e.learner}
	default:
		e.learner = nil
	}
}

// recall starts the active learner from a model and the steps that it remembers.
func (e *experimenter) recall(model *piaget.Model) {
	machine, err := model.Mealy()
	if err != nil {
		e.learner = nil
		return
	}
	next := make([][]int, len(machine.States))
	for state, transitions := range machine.States {
		for _, name := range e.names {
			t, ok := transitions[name]
			if !ok {
				t.Next = state
			}
			next[state] = append(next[state], t.Next)
		}
	}
	var episodes [][]active.Step
	var episode []active.Step
	lost := false
	for step := range model.Remembered() {
		action := slices.Index(e.names, strings.Join(step.Inputs, ","))
		lost = lost || step.Gap || action < 0 && (episode != nil || !isReset(step))
		if !lost && action >= 0 {
			episode = append(episode, e.number(action, step))
		}
		if step.Last {
			episodes = append(episodes, episode)
			episode = nil
			lost = false
		}
	}
	e.recalled = true
	if err := e.learner.Recall(episodes, next); errors.Is(err, active.ErrTooLarge) {
		e.learner = nil
	} else if err != nil {
		e.fail(err)
	}
}

func (e *experimenter) number(action int, step piaget.Step) active.Step {
	output := strings.Join(step.Outputs, ",")
	n, ok := e.numbers[output]
	if !ok {
		n = len(e.outputs)
		e.numbers[output] = n
		e.outputs = append(e.outputs, output)
	}
	return active.Step{Action: action, Output: n, Ends: e.spec.Terminates && step.Outputs[len(step.Outputs)-1] == "true"}
}

func (e *experimenter) See(step piaget.Step) bool {
	e.steps++
	if e.learner != nil {
		e.observe(step)
	}
	if e.learner == nil {
		return e.random.See(step)
	}
	if !e.begun || step.Last {
		return true
	}
	e.action = e.tester.Next()
	return e.action == active.Reset
}

func (e *experimenter) observe(step piaget.Step) {
	if isReset(step) {
		if e.first == nil {
			e.first = slices.Clone(step.Outputs)
		}
		e.tester.Begin()
		if !slices.Equal(step.Outputs, e.first) { // episodes start in different states
			e.learner = nil
		}
		e.begun = true
		return
	}
	numbered := e.number(e.action, step)
	if err := e.tester.See(numbered); err != nil {
		e.fail(err)
	} else if step.Last && !numbered.Ends {
		e.tester.Cut()
	}
}

func (e *experimenter) Act() []string {
	if e.learner == nil {
		return e.random.Act()
	}
	return slices.Clone(e.actions[e.action])
}

func (e *experimenter) Advice() (piaget.Advice, bool) {
	if e.learner == nil {
		return piaget.Advice{}, false
	}
	var m mealy.Machine
	for t := range e.learner.Transitions() {
		for len(m.States) <= max(t.State, t.Next) {
			m.States = append(m.States, mealy.State{})
		}
		m.States[t.State][e.names[t.Action]] = mealy.Transition{Output: e.outputs[t.Output], Next: t.Next}
	}
	// Without resets nothing is ever repeated, so only a machine that holds up speaks against noise.
	settled := e.learner.Settled()
	exact := e.tester == tester(e.learner) && (settled || !e.spec.SingleReset)
	return piaget.Advice{Machine: m, Exact: exact, Settled: settled}, len(m.States) > 0
}

// Weighed gives up a machine that is still growing, and is already far longer than the learner's rules.
func (e *experimenter) Weighed(ratio float64) {
	const far = 1.75
	early := 1000           // steps
	if e.spec.SingleReset { // chance would show in no other way
		early = 200
	}
	if ratio > far && e.steps > early && !e.learner.Settled() {
		e.learner = nil
	}
}
