package report

import (
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/internal/par"
	"github.com/piaget/piaget/logfile"
)

// Predictions is a table of what a model expects at each row of a log. Its columns are line, then
// NAME and NAME_p for each output, or for a measurement NAME, NAME_low and NAME_high, and then time, if the model has a clock.
type Predictions struct {
	// Files adds a first column, file, with the name of each row's log.
	Files bool
	// Rules adds a column NAME_rule, with the rule behind each prediction.
	Rules bool
	// Hidden adds a column hidden:NAME for each hidden element, with its likeliest value once the row has been seen.
	Hidden bool
	// Likelihood adds a last column NAME_likelihood for each output but the measurements, with the probability
	// that was given to the symbol that the row held.
	Likelihood bool
	// Exact writes text as the model has it, without [logfile.Escape], for programs to compare.
	Exact bool
	// ReadAhead predicts later rows while earlier ones are written, on another core. The table is the same, but
	// its rows come in batches, which does not suit a log that is still being written.
	ReadAhead bool

	begun bool // the header has been written
}

// Write streams a log's rows, under a header if they are the first, and flushes them. The log must have
// been opened with the model's layout.
func (p *Predictions) Write(w *csv.Writer, model *piaget.Model, log *logfile.Reader) error {
	err := p.writeRows(w, model, log)
	w.Flush()
	if err != nil {
		return err
	}
	return w.Error()
}

// header names the columns. Each output keeps its name, and any other column that would share one gets a further "_".
func (p *Predictions) header(model *piaget.Model) (row []string) {
	outputs, measurements := model.Layout().Outputs, model.Measurements()
	taken := map[string]bool{}
	for _, name := range outputs {
		taken[name] = true
	}
	add := func(name string) {
		for taken[name] {
			name += "_"
		}
		taken[name] = true
		row = append(row, p.cell(name))
	}
	if p.Files {
		add("file")
	}
	add("line")
	for _, name := range outputs {
		row = append(row, p.cell(name))
		if slices.Contains(measurements, name) {
			add(name + "_low")
			add(name + "_high")
		} else {
			add(name + "_p")
		}
		if p.Rules {
			add(name + "_rule")
		}
	}
	if model.Layout().Time != "" {
		add("time")
	}
	if p.Hidden {
		for _, element := range model.Explain().Hidden {
			add("hidden:" + element.Name)
		}
	}
	for _, name := range outputs {
		if p.Likelihood && !slices.Contains(measurements, name) {
			add(name + "_likelihood")
		}
	}
	return row
}

func (p *Predictions) writeRows(w *csv.Writer, model *piaget.Model, log *logfile.Reader) error {
	if !p.begun {
		p.begun = true
		if err := w.Write(p.header(model)); err != nil {
			return err
		}
	}
	batch := 0
	if p.ReadAhead {
		batch = par.Rows(len(model.Layout().Outputs))
	}
	var row []string
	timed := model.Layout().Time != ""
	name, wordings := p.cell(log.Name()), map[*piaget.Rule]string{nil: ""}
	follower := follower{log: log, tracker: model.Tracker(), seenBefore: log.Layout().SeenBefore, hidden: p.Hidden, likelihood: p.Likelihood}
	err := par.Pipe(batch, follower.nextRow, func(predicted *predictedRow) error {
		row = row[:0]
		if p.Files {
			row = append(row, name)
		}
		line := len(row)
		row = append(row, "")
		for _, prediction := range predicted.predictions {
			if prediction.Measured {
				row = append(row, interval(prediction)...)
			} else {
				row = append(row, p.cell(prediction.Value), probability(prediction.Probability))
			}
			if p.Rules {
				if _, ok := wordings[prediction.Rule]; !ok {
					wordings[prediction.Rule] = p.cell(prediction.Rule.String())
				}
				row = append(row, wordings[prediction.Rule])
			}
		}
		if timed {
			row = append(row, p.cell(predicted.time))
		}
		for _, value := range predicted.hidden {
			row = append(row, p.cell(value))
		}
		for j, likelihood := range predicted.likelihoods {
			if !predicted.predictions[j].Measured {
				row = append(row, probability(likelihood))
			}
		}
		for _, number := range predicted.lines {
			row[line] = strconv.Itoa(number)
			if err := w.Write(row); err != nil {
				return err
			}
		}
		return nil
	})
	if err == io.EOF {
		return nil
	}
	return err
}

func probability(p float64) string {
	if math.IsNaN(p) {
		return ""
	}
	return strconv.FormatFloat(p, 'g', 6, 64)
}

// interval spells a measurement's estimate and bounds, to a thousandth of their distance or finer.
func interval(p piaget.Prediction) []string {
	cells := make([]string, 3)
	for i, x := range [...]float64{p.Estimate, p.Low, p.High} {
		if !math.IsNaN(x) {
			digits := min(max(4+math.Log10(math.Abs(x)/(p.High-p.Low)), 4), 15)
			cells[i] = logfile.SpellNumber(strconv.FormatFloat(x, 'g', int(math.Ceil(digits)), 64))
		}
	}
	return cells
}

func (p *Predictions) cell(text string) string {
	if p.Exact {
		return text
	}
	return logfile.Escape(text)
}
