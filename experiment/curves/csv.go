package curves

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/piaget/piaget/logfile"
)

var header = []string{"condition", "replication", "trials", "score"}

// CSV returns the set under the header condition,replication,trials,score. No digit is lost.
func (s Set) CSV() []byte {
	number := func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
	rows := [][]string{header}
	for i, c := range s.Conditions() {
		for replication, scores := range c.Scores {
			for test, score := range scores {
				rows = append(rows, []string{Names[i], strconv.Itoa(replication + 1), number(c.Trials[test]), number(score)})
			}
		}
	}
	var text bytes.Buffer
	csv.NewWriter(&text).WriteAll(rows) // a buffer cannot fail
	return text.Bytes()
}

// ReadCSV reads a table with the columns of [Set.CSV], in any of the forms that package logfile
// takes. Rows and columns may stand in any order, and a replication may have any name. The name is
// for messages. The notes tell of what was passed over or could be read otherwise.
func ReadCSV(r io.Reader, name string) (set Set, notes []string, err error) {
	table, err := logfile.OpenTable(r, name, header, header[2:])
	if err != nil {
		return Set{}, nil, err
	}
	var conditions [len(Names)]draft
	for {
		row, err := table.Read()
		if err == io.EOF {
			break
		} else if err != nil {
			return Set{}, nil, err
		}
		i := slices.Index(Names[:], strings.ToUpper(row.Outputs[0]))
		if i < 0 {
			return Set{}, nil, fmt.Errorf("%s:%d: the condition is %q; write B for the control, AB for transfer, or A for the first task", name, row.Line, row.Outputs[0])
		}
		if err := conditions[i].add(row.Outputs[1], row.Outputs[2], row.Outputs[3]); err != nil {
			return Set{}, nil, fmt.Errorf("%s:%d: %w", name, row.Line, err)
		}
	}
	for i, c := range set.Conditions() {
		if *c, err = conditions[i].finish(); err != nil {
			return Set{}, nil, fmt.Errorf("%s: condition %s: %w", name, Names[i], err)
		}
	}
	return set, table.Notes(), nil
}

// A draft gathers one condition's rows.
type draft struct {
	replications []string                       // in order of appearance
	scores       map[string]map[float64]float64 // by replication and trials
}

func (d *draft) add(replication, trialsCell, scoreCell string) error {
	trials, err := parseNumber("trials", trialsCell)
	if err != nil {
		return err
	}
	score, err := parseNumber("score", scoreCell)
	if err != nil {
		return err
	}
	if d.scores == nil {
		d.scores = map[string]map[float64]float64{}
	}
	if _, repeated := d.scores[replication][trials]; repeated {
		return fmt.Errorf("replication %q already has a score after %v trials; keep one, or their mean", replication, trials)
	} else if d.scores[replication] == nil {
		d.replications, d.scores[replication] = append(d.replications, replication), map[float64]float64{}
	}
	d.scores[replication][trials] = score
	return nil
}

func parseNumber(column, cell string) (float64, error) {
	if cell == "" {
		return 0, fmt.Errorf("column %q has no value; fill it in, or delete the row", column)
	}
	x, err := strconv.ParseFloat(cell, 64)
	if err != nil || !usable(x) {
		return 0, fmt.Errorf("column %q holds %q; write a plain, finite number", column, cell)
	}
	return x, nil
}

func (d *draft) finish() (c Condition, err error) {
	tested := map[float64]float64{}
	for _, scores := range d.scores {
		maps.Copy(tested, scores)
	}
	c.Trials = slices.Sorted(maps.Keys(tested))
	for _, replication := range d.replications {
		var curve []float64
		for _, trials := range c.Trials {
			score, ok := d.scores[replication][trials]
			if !ok {
				return c, fmt.Errorf("replication %q has no score after %v trials, as others do; test all at the same points", replication, trials)
			}
			curve = append(curve, score)
		}
		c.Scores = append(c.Scores, curve)
	}
	return c, nil
}
