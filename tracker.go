package piaget

import (
	"github.com/piaget/piaget/internal/model"
)

type (
	// A Prediction is the likeliest Value of an Output, with its Probability and Rule. A measurement has an
	// Estimate instead, and lies from Low to High at 95% of steps.
	Prediction = model.Prediction
	// A Belief gives the probability of each value of a hidden element.
	Belief = model.Belief
)

// A Tracker follows episodes with a model, keeping a belief over the hidden elements in each.
// It never changes the model. One tracker is for one goroutine.
type Tracker struct{ inner *model.Forecaster }

// Tracker returns a tracker that has seen no step yet.
func (m *Model) Tracker() *Tracker { return &Tracker{m.inner.Forecaster()} }

// Predict returns a prediction for each output, should the named episode go on with these inputs.
// An input never seen in training lowers the probabilities. The next call reuses the slice.
func (t *Tracker) Predict(episode string, inputs ...string) ([]Prediction, error) {
	return t.inner.Predict(Step{Episode: episode, Inputs: inputs})
}

// PredictStep is [Tracker.Predict] for a whole step, whose Time and Gap count too. It does not read the outputs.
func (t *Tracker) PredictStep(step Step) ([]Prediction, error) { return t.inner.Predict(step) }

// Likelihoods appends, for each output, the probability that it has the step's symbol. Call it before observing the step.
// The probabilities of a column's known symbols, and of any other, add up to 1. That of a measurement or an empty output is NaN.
func (t *Tracker) Likelihoods(likelihoods []float64, step Step) ([]float64, error) {
	return t.inner.Likelihoods(likelihoods, step)
}

// Observe moves an episode on by a step.
func (t *Tracker) Observe(step Step) error { return t.inner.Observe(step) }

// Skip says that the named episode has had steps that will not be observed, so that nothing is predicted
// from those before. Call it before predicting a step that has a Gap.
func (t *Tracker) Skip(episode string) { t.inner.Skip(episode) }

// Beliefs returns what is believed of each hidden element before the named episode's next step.
func (t *Tracker) Beliefs(episode string) []Belief { return t.inner.Beliefs(episode) }

// Hidden appends the likeliest value of each element of [Explanation.Hidden], given the named episode's steps so far,
// or "" if they tell nothing. A step that is Last leaves nothing to ask about: observe it without that, and then call [Tracker.End].
func (t *Tracker) Hidden(values []string, episode string) []string {
	return t.inner.Hidden(values, episode)
}

// End ends an episode, as a step that is Last does.
func (t *Tracker) End(episode string) { t.inner.Forget(episode) }

// Action returns what the model's [Policy] does next in the named episode, or nil if its table does not say.
func (t *Tracker) Action(episode string) []string { return t.inner.Action(episode) }
