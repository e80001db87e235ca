package agent

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/internal/active"
	models "github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/rule"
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
//
// It is a [Finisher]. The [Agent] that [New] makes of it also tells what was tested.
func Experiment(spec world.Spec, learner *piaget.Learner, seed uint64) Policy {
	const mostActions = 512
	e := &experimenter{
		spec: spec, random: Random(spec, seed), rng: rand.New(rand.NewPCG(seed, experimentStream)),
		places: map[string]int{}, numbers: map[string]int{},
	}
	if slices.ContainsFunc(spec.Effectors, func(e world.Effector) bool { return e.Data }) {
		e.giveUp(rule.TakesIds)
		return e
	}
	actions, err := spec.Actions()
	if err != nil || len(actions) > mostActions {
		e.giveUp(rule.ManyActions)
		return e
	}
	e.actions = actions
	for i, action := range actions {
		e.names = append(e.names, strings.Join(action, ","))
		e.places[e.names[i]] = i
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
	names   []string       // of the actions
	places  map[string]int // by name
	outputs [][]string
	joined  []string       // the outputs, with commas
	numbers map[string]int // by that
	random  Policy
	rng     *rand.Rand

	learner              *active.Learner // nil once given up
	gaveUp               rule.Reason
	tester               tester   // the active learner, or a majority vote in front of it
	recalled             bool     // it holds steps of an earlier run
	begun                bool     // it has seen the episode's start
	wandering            bool     // this episode is left to chance
	wandered, mostStates int      // the steps of such episodes, and the states of the largest machine so far
	first                []string // what was seen at the first reset
	action               int
	steps                int // since the active learner's start, but for those left to chance

	history, earlier active.History // of this run, and what is recalled of others
	// The run's steps: so far, at the last surprise, and when the reset was last suspected.
	taken, surprisedAt, suspectedAt int
	settled                         bool
	exam                            *examination      // or nil
	leakTests                       []active.LeakTest // that are due, the present one first
	leak                            *active.Leak      // that has been shown, or nil
	script                          *script           // of this episode, or nil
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
	e.earlier = nil
	e.surprised()
}

// giveUp leaves the actions to chance from now on.
func (e *experimenter) giveUp(reason rule.Reason) {
	e.learner = nil
	e.gaveUp = reason
	e.surprised()
}

// trusts reports whether the world is still taken to be a deterministic machine.
func (e *experimenter) trusts() bool { return e.learner != nil && e.tester == tester(e.learner) }

func (e *experimenter) actsAtRandom() bool { return e.learner == nil || e.wandering }

// shouldWander reports whether an episode is better left to chance. Under noise every surprise has to be repeated,
// so random steps teach more until there have been several for each transition.
func (e *experimenter) shouldWander() bool {
	const perTransition = 10
	if e.learner == nil {
		return false
	}
	e.mostStates = max(e.mostStates, e.learner.States())
	return !e.trusts() && e.wandered < perTransition*e.mostStates*len(e.actions)
}

// fail goes on in the best way that the active learner's error leaves.
func (e *experimenter) fail(err error) {
	switch {
	case e.recalled && (!e.spec.SingleReset || e.steps == 0): // the world may have changed since
		e.start()
	case errors.Is(err, active.ErrContradicted) && e.trusts() && !e.spec.SingleReset:
		e.start()
		e.tester = &active.MajorityVote{Learner: e.learner}
	case errors.Is(err, active.ErrContradicted):
		e.giveUp(rule.ChanceAtWork)
	default:
		e.giveUp(rule.TooLarge)
	}
}

// recall starts the active learner from a model and the steps that it remembers.
func (e *experimenter) recall(model *piaget.Model) {
	machine, err := model.Mealy()
	// Rules put down to chance what they make of a large machine that is only half explored.
	if err != nil && !errors.Is(err, models.ErrChanceDecides) {
		e.giveUp(rule.TooLarge)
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
			e.earlier = append(append(e.earlier, active.Step{Action: active.Reset}), episode...)
			episode = nil
			lost = false
		}
	}
	e.recalled = true
	if err := e.learner.Recall(episodes, next); errors.Is(err, active.ErrTooLarge) {
		e.giveUp(rule.TooLarge)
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
		e.outputs = append(e.outputs, slices.Clone(step.Outputs))
		e.joined = append(e.joined, output)
	}
	return active.Step{Action: action, Output: n, Ends: e.spec.Terminates && step.Outputs[len(step.Outputs)-1] == "true"}
}

// spell returns an output for people to read, without the mark of an episode that goes on.
func (e *experimenter) spell(output int) string {
	if e.spec.Terminates {
		return strings.TrimSuffix(e.joined[output], ",false")
	}
	return e.joined[output]
}

func (e *experimenter) See(step piaget.Step) bool {
	e.steps += numeric.Count(!e.wandering)
	e.taken++
	e.remember(step)
	if isReset(step) {
		e.begin(step)
	} else {
		e.observe(step)
	}
	if s := e.script; s != nil && !s.aside && e.exam == nil { // the machine under examination is no more
		e.script = nil
	} else if s != nil && (step.Last || len(s.steps) == len(s.actions)) {
		e.finishScript()
		return true
	}
	switch {
	case e.script != nil:
		e.action = e.script.actions[len(e.script.steps)]
		return false
	case e.actsAtRandom():
		return e.random.See(step)
	case !e.begun || step.Last:
		return true
	}
	e.settled = e.settled || e.spec.SingleReset && e.quiet() >= e.patience()
	e.action = e.tester.Next()
	return e.action == active.Reset
}

// remember adds a step to the history, which is bounded. Once the experiments are given up it only serves to find conflicts.
func (e *experimenter) remember(step piaget.Step) {
	most := 1 << 22
	if e.learner == nil {
		most = 1 << 15
	}
	if e.actions == nil || len(e.history) >= most {
		return
	}
	action := active.Reset
	if !isReset(step) {
		action = e.places[strings.Join(step.Inputs, ",")]
	}
	e.history = append(e.history, e.number(action, step))
}

func (e *experimenter) begin(reset piaget.Step) {
	if e.first == nil {
		e.first = slices.Clone(reset.Outputs)
	}
	if e.learner != nil && !slices.Equal(reset.Outputs, e.first) {
		e.giveUp(rule.StartsDiffer)
	}
	e.script = e.nextScript()
	e.wandering = e.script == nil && e.shouldWander()
	e.begun = !e.actsAtRandom() && (e.script == nil || !e.script.aside)
	if e.begun {
		e.tester.Begin()
	}
}

func (e *experimenter) observe(step piaget.Step) {
	if e.script != nil {
		e.script.steps = append(e.script.steps, e.number(e.action, step))
	}
	if e.wandering {
		e.wandered++
		e.surprised() // such steps test nothing
	}
	if e.learner == nil || !e.begun {
		return
	}
	numbered, quiet := e.number(e.action, step), e.learner.SinceSurprise()
	if err := e.tester.See(numbered); err != nil {
		e.fail(err)
		return
	}
	if now := e.learner.SinceSurprise(); now < quiet || now == 0 {
		e.surprised()
	}
	if step.Last && !numbered.Ends {
		e.tester.Cut()
	}
}

func (e *experimenter) Act() []string {
	if e.actsAtRandom() && e.script == nil {
		return e.random.Act()
	}
	return slices.Clone(e.actions[e.action])
}

// machine returns the active learner's, without the transitions that it has not tried.
func (e *experimenter) machine() (m mealy.Machine) {
	for t := range e.learner.Transitions() {
		for len(m.States) <= max(t.State, t.Next) {
			m.States = append(m.States, mealy.State{})
		}
		m.States[t.State][e.names[t.Action]] = mealy.Transition{Output: e.joined[t.Output], Next: t.Next}
	}
	return m
}

func (e *experimenter) Advice() (piaget.Advice, bool) {
	if e.learner == nil {
		return piaget.Advice{}, false
	}
	m := e.machine()
	// Without resets nothing is ever repeated, so only a machine that holds up speaks against noise.
	settled := e.settled || e.learner.Settled()
	exact := e.trusts() && (settled || !e.spec.SingleReset)
	return piaget.Advice{Machine: m, Exact: exact, Settled: settled}, len(m.States) > 0
}

// Weighed gives up a machine that is still growing, and is already far longer than the learner's rules.
func (e *experimenter) Weighed(ratio float64) {
	const many = 64 // states
	far := 1.75
	if e.learner.Proves() { // its open transitions cost it many exceptions, most of all while it catches up
		if e.learner.States() < many || e.steps < len(e.earlier) {
			return
		}
		far *= 2
	}
	early := 1000           // steps
	if e.spec.SingleReset { // chance would show in no other way
		early = 200
	}
	if ratio > far && e.steps > early && !e.settled && !e.learner.Settled() {
		e.giveUp(rule.TooLarge)
	}
}
