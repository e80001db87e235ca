package experiment

import (
	"github.com/piaget/piaget"
	"github.com/piaget/piaget/agent"
	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/gist"
)

// A scorer is one kind of score.
type scorer struct {
	// agents are those that have it. The first is the default.
	agents         []agent.Kind
	label          string
	higherIsBetter bool
	// ofTrial scores one trial of a plan. It is nil for a score of predictions.
	ofTrial func(r gist.Result, limit int) float64
}

var planners = []agent.Kind{agent.GistAgent, agent.SchemasAgent, agent.ControlAgent}

var scorers = map[string]scorer{
	"time": {planners, "Steps to the goal", false, func(r gist.Result, limit int) float64 {
		if r.Won {
			return float64(r.Ticks)
		}
		return float64(limit)
	}},
	"won": {planners, "Share of trials won", true, func(r gist.Result, _ int) float64 {
		if r.Won {
			return 1
		}
		return 0
	}},
	"reward": {planners, "Reward in a trial", true, func(r gist.Result, _ int) float64 { return r.Reward }},
	"wrong":  {[]agent.Kind{agent.RandomAgent, agent.SchemasAgent}, "Share of predictions wrong", false, nil},
}

// shareWrong counts a model that has nothing to go by as guessing among the values in the steps.
// Were it counted wrong, any model at all would seem to transfer well at trial 0.
func shareWrong(model *piaget.Model, steps []piaget.Step) (float64, error) {
	values := make([]experience.Vocabulary, len(model.Layout().Outputs))
	for _, step := range steps {
		for i, seen := range step.Outputs {
			values[i].Add(seen)
		}
	}
	tracker := model.Tracker()
	var wrong, all float64
	for _, step := range steps {
		predictions, err := tracker.Predict(step.Episode, step.Inputs...)
		if err != nil {
			return 0, err
		}
		for i, seen := range step.Outputs {
			if seen == "" {
				continue
			}
			all++
			if predictions[i].Value == "" {
				wrong += 1 - 1/float64(values[i].Len())
			} else if predictions[i].Value != seen {
				wrong++
			}
		}
		if err := tracker.Observe(step); err != nil {
			return 0, err
		}
	}
	return wrong / max(all, 1), nil
}
