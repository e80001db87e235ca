package model

import (
	"math"
	"math/rand/v2"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/payload"
	"github.com/piaget/piaget/internal/schema"
	"github.com/piaget/piaget/rule"
)

// A Tracker is the one filter that steps a model: predicting, checking, comparing and simulating all go through it.
// It follows episodes, keeping in each a belief over the hidden elements and a window on the latest rows.
// It never changes the model. One tracker is for one goroutine.
//
// A step is [Tracker.Begin], any questions, [Tracker.See] and [Tracker.Advance]; or else [Tracker.Draw].
type Tracker struct {
	Model *Model
	// Filter and Follower are those of the episode in hand. The follower is nil if the model has no laws.
	Filter   *hidden.Tracker
	Follower *measure.Follower
	// Values are those of the step in hand, by column.
	Values      []experience.Value
	Predictions []Prediction
	Rules       map[*schema.Schema]*rule.Rule

	// The Model is the learned one, resampled for rows that come at a period.
	learned *Model
	period  float64

	episode string
	others  map[string]place
	blank   *measure.Follower
	laws    *lawRules // or nil
	inputs  []experience.Value
	message message
}

// A place is where a tracker stands in an episode that is not in hand.
type place struct {
	bookmark  hidden.Bookmark
	follower  *measure.Follower
	registers *feature.Registers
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
		Model: m, learned: m, period: m.Layout.Period, Filter: hidden.NewTracker(m.Theory), others: map[string]place{},
		Rules: map[*schema.Schema]*rule.Rule{}, Predictions: make([]Prediction, len(m.Layout.Outputs)),
	}
	if m.Laws != nil {
		t.follow()
	}
	if m.Data != nil {
		t.message = message{Row: feature.Row{Cells: make([]string, len(m.Vocabularies))}, held: m.Data.Held()}
		t.message.registers = feature.NewRegisters(t.message.held)
	}
	words := m.NamedWording()
	for j, o := range m.Theory.Outputs {
		for context, decider := range o.Tree.Deciders(nil) {
			rule := words.Rule(m.Theory.Feature(hidden.Result, j), context, decider)
			t.Rules[decider] = &rule
		}
	}
	return t
}

// follow starts on the model's laws.
func (t *Tracker) follow() {
	t.laws = newLawRules(t.Model)
	t.blank = t.Model.Laws.Follow()
	t.Follower = t.blank.Fresh()
}

// Fresh returns a tracker that has seen no step yet, and whose predictions point to the same rules.
// Another goroutine may use it.
func (t *Tracker) Fresh() *Tracker {
	fresh := t.Model.Tracker()
	fresh.Rules = t.Rules
	if t.laws != nil {
		fresh.laws.relations = t.laws.relations
		fresh.laws.ways = t.laws.ways
		fresh.laws.stays = t.laws.stays
	}
	return fresh
}

// Predict returns a prediction for each output of a step, of which it reads all but the outputs.
// An input never seen in training lowers the probabilities. The next call reuses the slice.
func (t *Tracker) Predict(step experience.Step) ([]Prediction, error) {
	layout := t.Model.Layout
	if err := CheckShape(layout, experience.Step{Inputs: step.Inputs, Outputs: layout.Outputs}); err != nil {
		return nil, err
	}
	t.Begin(step)
	t.predict()
	return t.Predictions, nil
}

// predict fills in the Predictions for the step in hand.
func (t *Tracker) predict() {
	layout := &t.Model.Layout
	for j, name := range layout.Outputs {
		f := t.Filter.Predict(j)
		t.Predictions[j] = Prediction{Output: name, Value: t.Spell(len(layout.Inputs)+j, f.Value), Probability: f.Probability, Rule: t.Rules[f.Decider]}
		if t.Predictions[j].Value == "" {
			t.Predictions[j].Probability = 0
		}
	}
	if t.Follower != nil {
		t.laws.predict(t.Follower, t.Predictions)
	}
}

// Skip says that the named episode has had steps that will not be observed, so that nothing is predicted
// from those before.
func (t *Tracker) Skip(episode string) {
	t.TurnTo(episode)
	t.Filter.Join()
	if t.Model.Data != nil {
		t.message.registers.Break()
	}
	if t.Follower != nil {
		t.Follower.Break()
	}
}

// Observe moves an episode on by a step.
func (t *Tracker) Observe(step experience.Step) error {
	if err := CheckShape(t.Model.Layout, step); err != nil {
		return err
	}
	t.Begin(step)
	if !t.PassesOver(step) {
		t.See(step.Outputs)
		if t.Follower != nil {
			t.Follower.Infer()
		}
		t.Advance(nil)
	}
	if step.Last {
		t.Forget(step.Episode)
	}
	return nil
}

// PassesOver reports whether a step of the episode in hand is a reset at which nothing is seen.
func (t *Tracker) PassesOver(step experience.Step) bool { return !t.Filter.Begun() && BlankReset(step) }

// Begin turns to a step's episode, and takes in all of the step but its outputs. It may be called again.
func (t *Tracker) Begin(step experience.Step) {
	t.Resample(step)
	t.TurnTo(step.Episode)
	if step.Gap {
		t.Skip(step.Episode)
	}
	t.Values = t.Look(t.Values[:0], step.Inputs)
	if t.Model.Data != nil {
		t.readInputs(step.Inputs)
	}
	if t.Follower != nil {
		t.Follower.SetTime(step.Time)
		t.setNumbers(0, step.Inputs)
		SetHidden(t.Follower, t.Model.Laws, t.Filter)
	}
	t.Act()
}

// Act tells the filter the inputs among the Values, and those that are derived.
func (t *Tracker) Act() {
	t.inputs = append(t.inputs[:0], t.Values[:t.Model.Theory.Logged()]...)
	if t.Follower != nil {
		for _, test := range t.Model.Laws.Derived {
			t.inputs = append(t.inputs, outcome(test, &t.Follower.Series, t.Follower.Row()))
		}
	}
	for i := range t.Model.Data.AllGuards() {
		t.inputs = append(t.inputs, payload.Outcome(&t.Model.Data.Guards[i], t.message.registers, &t.message.Row))
	}
	t.Filter.Act(t.inputs)
}

// See takes in the outputs of the step in hand, and returns their part of the Values.
func (t *Tracker) See(outputs []string) []experience.Value {
	inputs := t.Model.Theory.Logged()
	t.Values = t.Look(t.Values[:inputs], outputs)
	if t.Model.Data != nil {
		t.read(inputs, outputs)
	}
	if t.Follower != nil {
		t.setNumbers(inputs, outputs)
	}
	return t.Values[inputs:]
}

// Advance ends the step in hand. It is wary of the outputs that are suspect, unless there is no list of them.
func (t *Tracker) Advance(suspects []int) {
	t.hold(suspects)
	if t.Follower != nil {
		t.Follower.Advance()
	}
	outputs := t.Values[t.Model.Theory.Logged():]
	if suspects != nil {
		t.Filter.AdvanceWarily(outputs, suspects)
		return
	}
	t.Filter.Deduce(outputs)
	t.Filter.Advance()
}

// Draw ends a step that has begun with outputs that are drawn from the rules, and returns them.
func (t *Tracker) Draw(rng *rand.Rand) []string {
	m, inputs := t.Model, len(t.Model.Layout.Inputs)
	outputs := make([]string, len(m.Layout.Outputs))
	t.See(outputs)
	t.drawEmpty(rng)
	for j := range outputs {
		if c := inputs + j; t.byLaws(j) {
			outputs[j] = t.laws.Spell(c, t.Follower.Value(c))
		} else {
			outputs[j] = m.Vocabularies[c].Symbol(t.Values[c])
		}
	}
	if m.Data != nil {
		t.drawData(outputs, rng)
	}
	if t.Follower != nil {
		t.Follower.Advance()
	}
	t.Filter.DrawAdvance(t.Values[inputs:], rng)
	return outputs
}

// drawEmpty draws the outputs that are empty at the step in hand. No hidden element may be in doubt.
func (t *Tracker) drawEmpty(rng *rand.Rand) {
	m, inputs := t.Model, len(t.Model.Layout.Inputs)
	for j := range m.Layout.Outputs {
		if c := inputs + j; !t.byLaws(j) && t.isEmpty(j) {
			t.Values[c] = t.Filter.DrawResult(j, rng)
			if t.Follower != nil {
				t.Follower.Set(c, t.laws.number(c, m.Vocabularies[c].Symbol(t.Values[c])))
			}
		}
	}
	if t.Follower == nil {
		return
	}
	t.Follower.Draw(rng)
	for j := range m.Layout.Outputs {
		if c := inputs + j; t.byLaws(j) {
			t.Values[c] = t.laws.value(c, t.Follower.Value(c))
		}
	}
}

// byLaws reports whether an output is for the laws to predict, and not for a schema tree.
func (t *Tracker) byLaws(output int) bool { return t.laws != nil && t.laws.predicted[output] }

// isEmpty reports whether an output has no value at the step in hand.
func (t *Tracker) isEmpty(output int) bool {
	c := len(t.Model.Layout.Inputs) + output
	if t.byLaws(output) {
		return math.IsNaN(t.Follower.Value(c))
	}
	return t.Values[c] == experience.Missing && (t.Model.Data == nil || t.message.Cells[c] == "")
}

// Forget ends an episode.
func (t *Tracker) Forget(episode string) {
	delete(t.others, episode)
	if episode == t.episode {
		t.start()
	}
}

func (t *Tracker) start() {
	t.Filter.Start()
	if t.Model.Data != nil {
		t.message.registers = feature.NewRegisters(t.message.held)
	}
	if t.blank != nil {
		t.Follower = t.blank.Fresh()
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
		t.others[t.episode] = place{t.Filter.Mark(t.others[t.episode].bookmark), t.Follower, t.message.registers}
	}
	if at, ok := t.others[episode]; ok {
		t.Filter.Resume(at.bookmark)
		t.Follower, t.message.registers = at.follower, at.registers
	} else {
		t.start()
	}
	t.episode = strings.Clone(episode)
}
