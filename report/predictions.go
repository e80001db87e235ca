package report

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/logfile"
)

// Predictions is a table of what a model expects at each row of a log. Its columns are line, then
// NAME and NAME_p for each output.
type Predictions struct {
	// Rules adds a column NAME_rule, with the rule behind each prediction.
	Rules bool
	// Spreadsheet puts an apostrophe before any text that a spreadsheet would run as a formula.
	// Otherwise values are exactly as the model has them, for programs to compare.
	Spreadsheet bool
	// Formula is set by Write to the first such text that it left as it was.
	Formula string
}

// Write streams the table, and flushes it. The log must have been opened with the model's layout.
func (p *Predictions) Write(w *csv.Writer, model *piaget.Model, log *logfile.Reader) error {
	err := p.writeRows(w, model, log)
	if w.Flush(); err != nil {
		return err
	}
	return w.Error()
}

func (p *Predictions) writeRows(w *csv.Writer, model *piaget.Model, log *logfile.Reader) error {
	row := []string{"line"}
	for _, name := range model.Layout().Outputs {
		if row = append(row, p.cell(name), p.cell(name+"_p")); p.Rules {
			row = append(row, p.cell(name+"_rule"))
		}
	}
	follower, wordings := follower{log: log, tracker: model.Tracker()}, map[*piaget.Rule]string{nil: ""}
	for {
		if err := w.Write(row); err != nil {
			return err
		}
		line, err := follower.nextRow()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		row = append(row[:0], strconv.Itoa(line))
		for _, prediction := range follower.predictions {
			row = append(row, p.cell(prediction.Value), strconv.FormatFloat(prediction.Probability, 'g', 6, 64))
			if p.Rules {
				if _, ok := wordings[prediction.Rule]; !ok {
					wordings[prediction.Rule] = p.cell(prediction.Rule.String())
				}
				row = append(row, wordings[prediction.Rule])
			}
		}
	}
}

func (p *Predictions) cell(text string) string {
	switch {
	case !isFormula(text):
	case p.Spreadsheet:
		return "'" + text
	case p.Formula == "":
		p.Formula = text
	}
	return text
}

func isFormula(text string) bool {
	if len(text) < 2 || strings.IndexByte("=+-@\t\r", text[0]) < 0 {
		return false
	}
	// ParseFloat also takes -inf, which a spreadsheet does not.
	_, err := strconv.ParseFloat(text, 64)
	return err != nil || strings.Trim(text, "0123456789+-.eE") != ""
}
