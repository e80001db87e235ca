package piaget

import (
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/schema"
)

// A Tracker follows episodes with a model, keeping a belief over the hidden elements in each.
// It never changes the model. One tracker is for one goroutine.
type Tracker struct {
	model   *Model
	tracker *hidden.Tracker
	episode string
	others  map[string]hidden.Bookmark
	rules   map[*schema.Schema]*Rule

	laws *lawTracker // or nil

	values      []experience.Value
	predictions []Prediction
}

// A Prediction is the likeliest value of an output.
type Prediction struct {
	Output string
	// Value is "" if the model has nothing to go by, and for a measurement.
	Value       string
	Probability float64
	// Measured says that the output is a measurement. It is expected at Estimate, and from Low to High
	// at 95% of steps. These are NaN if the model has nothing to go by.
	Measured            bool
	Estimate, Low, High float64
	// Rule is the rule that does most to make the value likely. Do not change it.
	Rule *Rule
}

// Tracker returns a tracker that has seen no step yet.
func (m *Model) Tracker() *Tracker {
	t := &Tracker{
		model: m, tracker: hidden.NewTracker(m.theory), others: map[string]hidden.Bookmark{},
		rules: map[*schema.Schema]*Rule{}, predictions: make([]Prediction, len(m.layout.Outputs)),
	}
	if m.laws != nil {
		t.laws = newLawTracker(m)
	}
	words := m.wording()
	for j, o := range m.theory.Outputs {
		for context, decider := range o.Tree.Deciders(nil) {
			rule := words.rule(m.theory.Feature(hidden.Result, j), context, decider)
			t.rules[decider] = &rule
		}
	}
	return t
}

// Predict returns a prediction for each output, should the named episode go on with these inputs.
// An input never seen in training lowers the probabilities. The next call reuses the slice.
func (t *Tracker) Predict(episode string, inputs ...string) ([]Prediction, error) {
	layout := t.model.layout
	if err := checkShape(layout, Step{Inputs: inputs, Outputs: layout.Outputs}); err != nil {
		return nil, err
	}
	t.turnTo(episode)
	t.values = t.look(t.values[:0], inputs)
	t.tracker.Act(t.values)
	for j, name := range layout.Outputs {
		f := t.tracker.Predict(j)
		t.predictions[j] = Prediction{Output: name, Value: t.model.vocabularies[len(inputs)+j].Symbol(f.Value), Probability: f.Probability, Rule: t.rules[f.Decider]}
	}
	if t.laws != nil {
		t.laws.predict(t.laws.begin(episode, inputs, t.tracker), t.predictions)
	}
	return t.predictions, nil
}

// Skip says that the named episode has had steps that will not be observed, so that nothing is predicted
// from those before. Call it before predicting a step that has a Gap.
func (t *Tracker) Skip(episode string) {
	t.turnTo(episode)
	t.tracker.Join()
	if t.laws != nil {
		t.laws.follower(episode).Break()
	}
}

// Observe moves an episode on by a step.
func (t *Tracker) Observe(step Step) error {
	if err := checkShape(t.model.layout, step); err != nil {
		return err
	}
	if t.turnTo(step.Episode); step.Gap {
		t.Skip(step.Episode)
	}
	if !t.passesOver(step) {
		if t.laws != nil {
			f := t.laws.see(step, t.tracker)
			f.Infer()
			f.Advance()
		}
		inputs, outputs := t.read(step)
		t.tracker.Act(inputs)
		t.advance(outputs)
	}
	if step.Last {
		t.forget(step.Episode)
	}
	return nil
}

// passesOver reports whether a step of the episode in hand is a reset at which nothing is seen.
func (t *Tracker) passesOver(step Step) bool { return !t.tracker.Begun() && blankReset(step) }

// read fills t.values with those of a step, and returns its two parts.
func (t *Tracker) read(step Step) (inputs, outputs []experience.Value) {
	t.values = t.look(t.look(t.values[:0], step.Inputs), step.Outputs)
	return t.values[:len(step.Inputs)], t.values[len(step.Inputs):]
}

// advance ends the step whose inputs have been acted on, and believes all its outputs.
func (t *Tracker) advance(outputs []experience.Value) {
	t.tracker.Deduce(outputs)
	t.tracker.Advance()
}

// forget ends an episode.
func (t *Tracker) forget(episode string) {
	if delete(t.others, episode); episode == t.episode {
		t.tracker.Start()
	}
	if t.laws != nil {
		delete(t.laws.episodes, episode)
	}
}

// A Belief gives the probability of each value of a hidden element.
type Belief struct {
	Element       string
	Values        []string
	Probabilities []float64
}

// Beliefs returns what is believed of each hidden element before the named episode's next step.
func (t *Tracker) Beliefs(episode string) []Belief {
	t.turnTo(episode)
	words := t.model.wording()
	var beliefs []Belief
	for k, e := range t.model.theory.Elements {
		feature := t.model.theory.Feature(hidden.Hidden, k)
		b := Belief{Element: words.name(feature)}
		for v := experience.Value(1); int(v) <= e.Size(); v++ {
			b.Values = append(b.Values, words.symbol(feature, v))
			b.Probabilities = append(b.Probabilities, t.tracker.Belief(k, v))
		}
		beliefs = append(beliefs, b)
	}
	return beliefs
}

// look appends the values of the next columns' symbols.
func (t *Tracker) look(values []experience.Value, symbols []string) []experience.Value {
	for _, symbol := range symbols {
		switch c := len(values); {
		case !measured(t.model.laws, c):
			values = append(values, t.model.vocabularies[c].Value(symbol))
		case len(t.model.laws.Thresholds[c]) == 0:
			values = append(values, experience.Missing)
		default:
			values = append(values, experience.Value(t.model.laws.Band(c, parseNumber(symbol))))
		}
	}
	return values
}

// turnTo makes an episode the one in hand, and keeps its place in the one before.
func (t *Tracker) turnTo(episode string) {
	if episode == t.episode {
		return
	}
	if t.tracker.Begun() {
		t.others[t.episode] = t.tracker.Mark(t.others[t.episode])
	}
	if bookmark, ok := t.others[episode]; ok {
		t.tracker.Resume(bookmark)
	} else {
		t.tracker.Start()
	}
	t.episode = strings.Clone(episode)
}
