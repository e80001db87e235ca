package agent

// The verdict of an experimenter on the model that came of its steps.

import (
	"slices"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/internal/active"
	"github.com/piaget/piaget/internal/conform"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/rule"
	"github.com/piaget/piaget/world/mealy"
)

// tested says how far the experiments bear a model out. The learner has the last word on the model, so
// nothing is claimed of it that was only shown of the experimenter's machine.
func (e *experimenter) tested(model *piaget.Model) *rule.Tested {
	t := &rule.Tested{Steps: e.taken, Reason: e.gaveUp}
	e.reportConflict(t)
	if e.learner == nil {
		return t
	}
	t.SinceSurprise = e.quiet()
	t.AtReset = e.atReset()
	flat, err := flatten(model, e.spec.Layout().Outputs)
	if err == nil {
		t.States = flat.suite().States()
		t.Untried = untried(flat.Machine, e.names, flat.ends, e.triedIn(flat))
	}
	switch {
	case t.Conflict != nil:
		t.Reason = rule.FlakyAnswers
	case !e.settled:
		t.Reason = rule.CutShort
	case err != nil || !e.isTested(flat):
		t.Reason = rule.RulesDiffer
	default:
		t.Settled = true
		if e.exam != nil {
			t.CompleteUpTo = e.exam.completeUpTo()
		}
	}
	return t
}

func (e *experimenter) atReset() map[string]string {
	seen := map[string]string{}
	for j, name := range e.spec.Layout().Outputs[:len(e.first)] {
		if e.first[j] != "" {
			seen[name] = e.first[j]
		}
	}
	return seen
}

// isTested reports whether a model is the machine that passed a suite or, if none did, gives every step since the last surprise.
func (e *experimenter) isTested(flat *flatModel) bool {
	if e.exam == nil || e.exam.passed == 0 {
		right := true
		e.replay(flat, e.history, func(at, state int, step active.Step) {
			right = right && (at < e.surprisedAt || flat.States[state][e.names[step.Action]].Output == flat.spell(e.outputs[step.Output]))
		})
		return right
	}
	examined := mealy.Machine{}
	for _, state := range e.exam.machine.States {
		spelled := mealy.State{}
		for action, t := range state {
			spelled[action] = mealy.Transition{Output: flat.spell(e.outputs[e.numbers[t.Output]]), Next: t.Next}
		}
		examined.States = append(examined.States, spelled)
	}
	return flat.suite().Matches(conform.NewSuite(examined, flat.ends))
}

// replay visits each action of a history, with the model's state before it.
func (e *experimenter) replay(flat *flatModel, history active.History, visit func(at, state int, step active.Step)) {
	state := flat.Start
	for at, step := range history {
		if step.Action == active.Reset {
			state = flat.Start
			continue
		}
		visit(at, state, step)
		if t, ok := flat.States[state][e.names[step.Action]]; ok {
			state = t.Next
		}
	}
}

// triedIn returns a function that tells whether any step has taken one of a model's transitions.
func (e *experimenter) triedIn(flat *flatModel) func(state int, action string) bool {
	tried := make([]bool, len(flat.States)*len(e.names))
	for _, history := range []active.History{e.earlier, e.history} {
		e.replay(flat, history, func(_, state int, step active.Step) { tried[state*len(e.names)+step.Action] = true })
	}
	return func(state int, action string) bool { return tried[state*len(e.names)+e.places[action]] }
}

// untried lists the transitions that were not tried, from the states that can be reached by those that were.
func untried(m mealy.Machine, actions []string, ends func(string) bool, tried func(state int, action string) bool) (all []rule.Untried) {
	ways := map[int][]string{m.Start: {}}
	for queue := []int{m.Start}; len(queue) > 0; queue = queue[1:] {
		state := queue[0]
		u := rule.Untried{After: ways[state]}
		for _, action := range actions {
			t := m.States[state][action]
			if !tried(state, action) {
				u.Actions = append(u.Actions, action)
			} else if ways[t.Next] == nil && !ends(t.Output) {
				ways[t.Next] = append(slices.Clip(u.After), action)
				queue = append(queue, t.Next)
			}
		}
		if u.Actions != nil {
			all = append(all, u)
		}
	}
	return all
}

// reportConflict adds the conflict that showed a leak, or else a shortest.
func (e *experimenter) reportConflict(t *rule.Tested) {
	conflict := e.history.Conflict()
	if e.leak != nil {
		conflict = e.leak.Conflict
		for _, output := range e.leak.Cycle {
			t.Cycle = append(t.Cycle, e.spell(output))
		}
	}
	if conflict == nil {
		return
	}
	if t.Reason == rule.TooLarge { // which chance explains
		t.Reason = rule.ChanceAtWork
	}
	t.Conflict = e.episodesOf(conflict.Actions)[0]
	for i, a := range conflict.Answers {
		answer := rule.Answer{Output: e.spell(a.Output), Episodes: len(a.Starts)}
		if e.leak != nil && len(e.leak.Preludes[i]) > 0 {
			answer.Before = e.episodesOf(e.leak.Preludes[i])
		}
		t.Answers = append(t.Answers, answer)
	}
}

// episodesOf names some actions, and parts them at the resets.
func (e *experimenter) episodesOf(actions []int) [][]string {
	episodes := [][]string{{}}
	for _, action := range actions {
		if action == active.Reset {
			episodes = append(episodes, []string{})
		} else {
			episodes[len(episodes)-1] = append(episodes[len(episodes)-1], e.names[action])
		}
	}
	return episodes
}

// scores scores a model on the steps since the last surprise, of which the tested machine had foretold every one.
func (e *experimenter) scores(model *piaget.Model) ([]piaget.Score, error) {
	layout, tracker := model.Layout(), model.Tracker()
	scores, usual := make([]piaget.Score, len(layout.Outputs)), e.commonestOutputs()
	from := min(e.surprisedAt, len(e.history))
	for from > 0 && from < len(e.history) && e.history[from].Action != active.Reset {
		from--
	}
	for at := from; at < len(e.history); at++ {
		taken := e.history[at]
		step := piaget.Step{Inputs: make([]string, len(layout.Inputs)), Outputs: e.outputs[taken.Output]}
		if taken.Action == active.Reset {
			tracker.End("")
		} else {
			step.Inputs = e.actions[taken.Action]
		}
		predictions, err := tracker.PredictStep(step)
		if err != nil {
			return nil, err
		}
		for j, seen := range step.Outputs {
			if at >= e.surprisedAt && taken.Action != active.Reset && seen != "" {
				scores[j].Steps++
				scores[j].Wrong += numeric.Count(predictions[j].Value != seen)
				scores[j].BaselineWrong += numeric.Count(usual[taken.Action][j] != seen)
			}
		}
		if err := tracker.Observe(step); err != nil {
			return nil, err
		}
	}
	for j := range scores {
		scores[j].Output = layout.Outputs[j]
	}
	shown := model.MealyOutputs()
	return slices.DeleteFunc(scores, func(s piaget.Score) bool { return !slices.Contains(shown, s.Output) }), nil
}

// commonestOutputs returns each action's commonest value of each output.
func (e *experimenter) commonestOutputs() [][]string {
	type result struct {
		action, output int
		value          string
	}
	counts, usual := map[result]int{}, make([][]string, len(e.actions))
	for _, step := range e.history {
		if step.Action == active.Reset {
			continue
		}
		if usual[step.Action] == nil {
			usual[step.Action] = slices.Clone(e.outputs[step.Output])
		}
		for j, value := range e.outputs[step.Output] {
			counts[result{step.Action, j, value}]++
			if counts[result{step.Action, j, value}] > counts[result{step.Action, j, usual[step.Action][j]}] {
				usual[step.Action][j] = value
			}
		}
	}
	return usual
}
