package report

import (
	"cmp"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile"
)

// A follower predicts each row of a log before the tracker sees that row's outputs.
type follower struct {
	log        *logfile.Reader
	tracker    *piaget.Tracker
	seenBefore bool
	hidden     bool // rows are to have the hidden state
	likelihood bool // and the likelihood of each output
}

type predictedRow struct {
	lines       []int
	time        string
	predictions []piaget.Prediction
	likelihoods []float64
	hidden      []string // once the row has been seen
}

// nextRow moves on to a row, and fills in what was predicted for it.
func (f *follower) nextRow(row *predictedRow) error {
	step, err := f.log.Read()
	for ; err == nil && step.Line == 0; step, err = f.log.Read() {
		if err := f.tracker.Observe(step); err != nil {
			return err
		}
	}
	if err != nil {
		return err
	}
	predictions, err := f.tracker.PredictStep(step)
	if err != nil {
		return err
	}
	row.lines = f.log.RowLines(row.lines[:0])
	row.predictions = append(row.predictions[:0], predictions...)
	row.time = cmp.Or(step.Time.String(), f.log.RowTime())
	if f.likelihood {
		row.likelihoods, err = f.tracker.Likelihoods(row.likelihoods[:0], step)
		if err != nil {
			return err
		}
	}
	last := step.Last
	step.Last = false
	if err := f.tracker.Observe(step); err != nil {
		return err
	}
	if f.hidden {
		row.hidden = f.tracker.Hidden(row.hidden[:0], step.Episode)
	}
	if f.seenBefore {
		err = f.predictOutcomes(step, row)
	}
	if last {
		f.tracker.End(step.Episode)
	}
	return err
}

// predictOutcomes is for a row whose sensors came before its action. Its reward and terminated
// follow from that action, so they are predicted once the sensors have been seen.
func (f *follower) predictOutcomes(step piaget.Step, row *predictedRow) error {
	own := piaget.Step{Episode: step.Episode, Inputs: f.log.RowInputs(), Outputs: f.log.RowOutputs()}
	var likelihoods []float64
	predictions, err := f.tracker.PredictStep(own)
	if err == nil && f.likelihood {
		likelihoods, err = f.tracker.Likelihoods(nil, own)
	}
	if err != nil {
		return err
	}
	for j, prediction := range predictions {
		if prediction.Output == experience.Reward || prediction.Output == experience.Terminated {
			row.predictions[j] = prediction
			if f.likelihood {
				row.likelihoods[j] = likelihoods[j]
			}
		}
	}
	return nil
}
