package model

import (
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/schema"
	"github.com/piaget/piaget/rule"
)

// A Tracker follows episodes with a model, keeping a belief over the hidden elements in each.
// It never changes the model. One tracker is for one goroutine.
type Tracker struct {
	Model   *Model
	Filter  *hidden.Tracker
	episode string
	others  map[string]hidden.Bookmark
	Rules   map[*schema.Schema]*rule.Rule

	Measurements *MeasurementTracker // or nil

	Values      []experience.Value
	Predictions []Prediction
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
	Rule *rule.Rule
}

// Tracker returns a tracker that has seen no step yet.
func (m *Model) Tracker() *Tracker {
	t := &Tracker{
		Model: m, Filter: hidden.NewTracker(m.Theory), others: map[string]hidden.Bookmark{},
		Rules: map[*schema.Schema]*rule.Rule{}, Predictions: make([]Prediction, len(m.Layout.Outputs)),
	}
	if m.Laws != nil {
		t.Measurements = newMeasurementTracker(m)
	}
	words := m.Wording()
	for j, o := range m.Theory.Outputs {
		for context, decider := range o.Tree.Deciders(nil) {
			rule := words.Rule(m.Theory.Feature(hidden.Result, j), context, decider)
			t.Rules[decider] = &rule
		}
	}
	return t
}

// Predict returns a prediction for each output, should the named episode go on with these inputs.
// An input never seen in training lowers the probabilities. The next call reuses the slice.
func (t *Tracker) Predict(episode string, inputs ...string) ([]Prediction, error) {
	layout := t.Model.Layout
	if err := CheckShape(layout, experience.Step{Inputs: inputs, Outputs: layout.Outputs}); err != nil {
		return nil, err
	}
	t.TurnTo(episode)
	t.Values = t.Look(t.Values[:0], inputs)
	t.Filter.Act(t.Values)
	for j, name := range layout.Outputs {
		f := t.Filter.Predict(j)
		t.Predictions[j] = Prediction{Output: name, Value: t.Model.Vocabularies[len(inputs)+j].Symbol(f.Value), Probability: f.Probability, Rule: t.Rules[f.Decider]}
	}
	if t.Measurements != nil {
		t.Measurements.predict(t.Measurements.begin(episode, inputs, t.Filter), t.Predictions)
	}
	return t.Predictions, nil
}

// Skip says that the named episode has had steps that will not be observed, so that nothing is predicted
// from those before. Call it before predicting a step that has a Gap.
func (t *Tracker) Skip(episode string) {
	t.TurnTo(episode)
	t.Filter.Join()
	if t.Measurements != nil {
		t.Measurements.Follower(episode).Break()
	}
}

// Observe moves an episode on by a step.
func (t *Tracker) Observe(step experience.Step) error {
	if err := CheckShape(t.Model.Layout, step); err != nil {
		return err
	}
	t.TurnTo(step.Episode)
	if step.Gap {
		t.Skip(step.Episode)
	}
	if !t.PassesOver(step) {
		if t.Measurements != nil {
			f := t.Measurements.See(step, t.Filter)
			f.Infer()
			f.Advance()
		}
		inputs, outputs := t.Read(step)
		t.Filter.Act(inputs)
		t.Advance(outputs)
	}
	if step.Last {
		t.Forget(step.Episode)
	}
	return nil
}

// PassesOver reports whether a step of the episode in hand is a reset at which nothing is seen.
func (t *Tracker) PassesOver(step experience.Step) bool { return !t.Filter.Begun() && BlankReset(step) }

// Read fills t.values with those of a step, and returns its two parts.
func (t *Tracker) Read(step experience.Step) (inputs, outputs []experience.Value) {
	t.Values = t.Look(t.Look(t.Values[:0], step.Inputs), step.Outputs)
	return t.Values[:len(step.Inputs)], t.Values[len(step.Inputs):]
}

// Advance ends the step whose inputs have been acted on, and believes all its outputs.
func (t *Tracker) Advance(outputs []experience.Value) {
	t.Filter.Deduce(outputs)
	t.Filter.Advance()
}

// Forget ends an episode.
func (t *Tracker) Forget(episode string) {
	delete(t.others, episode)
	if episode == t.episode {
		t.Filter.Start()
	}
	if t.Measurements != nil {
		delete(t.Measurements.Episodes, episode)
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
	t.TurnTo(episode)
	words := t.Model.Wording()
	var beliefs []Belief
	for k, e := range t.Model.Theory.Elements {
		feature := t.Model.Theory.Feature(hidden.Hidden, k)
		b := Belief{Element: words.Name(feature)}
		for v := experience.Value(1); int(v) <= e.Size(); v++ {
			b.Values = append(b.Values, words.Symbol(feature, v))
			b.Probabilities = append(b.Probabilities, t.Filter.Belief(k, v))
		}
		beliefs = append(beliefs, b)
	}
	return beliefs
}

// Look appends the values of the next columns' symbols.
func (t *Tracker) Look(values []experience.Value, symbols []string) []experience.Value {
	for _, symbol := range symbols {
		switch c := len(values); {
		case !explain.Measured(t.Model.Laws, c):
			values = append(values, t.Model.Vocabularies[c].Value(symbol))
		case len(t.Model.Laws.Thresholds[c]) == 0:
			values = append(values, experience.Missing)
		default:
			values = append(values, experience.Value(t.Model.Laws.Band(c, explain.ParseNumber(symbol))))
		}
	}
	return values
}

// TurnTo makes an episode the one in hand, and keeps its place in the one before.
func (t *Tracker) TurnTo(episode string) {
	if episode == t.episode {
		return
	}
	if t.Filter.Begun() {
		t.others[t.episode] = t.Filter.Mark(t.others[t.episode])
	}
	if bookmark, ok := t.others[episode]; ok {
		t.Filter.Resume(bookmark)
	} else {
		t.Filter.Start()
	}
	t.episode = strings.Clone(episode)
}
