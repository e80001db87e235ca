package piaget_test

import (
	"flag"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/logfile"
)

var readings = flag.String("readings", "", "a folder of logs NAME.train.csv and NAME.test.csv, for BenchmarkReadings")

// BenchmarkReadings reports how a log's measurements are predicted: the next row, and stretches of 24 whose outputs are withheld.
// Errors are over that of the last value seen, as the geometric mean of the columns and as the worst.
func BenchmarkReadings(b *testing.B) {
	if *readings == "" {
		b.Skip("give -readings DIR")
	}
	read := func(path string) (layout piaget.Layout, steps []piaget.Step) {
		file := must(os.Open(path))
		defer file.Close()
		log := must(logfile.Open(file, path, logfile.Options{}))
		each(log, func(step piaget.Step) {
			step.Inputs, step.Outputs = slices.Clone(step.Inputs), slices.Clone(step.Outputs)
			steps = append(steps, step)
		})
		return log.Layout(), steps
	}
	for _, path := range must(filepath.Glob(filepath.Join(*readings, "*.train.csv"))) {
		name := strings.TrimSuffix(path, ".train.csv")
		b.Run(filepath.Base(name), func(b *testing.B) {
			layout, train := read(path)
			_, test := read(name + ".test.csv")
			model, period := learn(b, layout, train), max(len(test)/25, 97)|1
			reportReadings(b, "next", model, test, nil)
			reportReadings(b, "ahead", model, test, func(row int) bool { return row >= 400 && (row-400)%period < 24 })
		})
	}
}

// reportReadings scores the predictions of the rows that are withheld or, if that is nil, of them all.
func reportReadings(b *testing.B, name string, model *piaget.Model, steps []piaget.Step, withheld func(row int) bool) {
	type sums struct{ last, errors, baseline, rows, held float64 }
	all := withheld == nil
	if all {
		withheld = func(int) bool { return false }
	}
	tracker, columns := model.Tracker(), make([]sums, len(steps[0].Outputs))
	for row, step := range steps {
		for j, p := range must(tracker.PredictStep(step)) {
			c, x := &columns[j], numeric.Parse(step.Outputs[j])
			if p.Measured && row > 0 && !math.IsNaN(x+c.last) && (all || withheld(row)) {
				c.errors += math.Abs(x - p.Estimate)
				c.baseline += math.Abs(x - c.last)
				c.held += float64(numeric.Count(p.Low <= x && x <= p.High))
				c.rows++
			}
			if !withheld(row) {
				c.last = x
			}
		}
		if withheld(row) {
			step.Outputs = make([]string, len(step.Outputs))
		}
		must(0, tracker.Observe(step))
	}
	var ratios, held []float64
	for _, c := range columns {
		if c.baseline > 0 {
			ratios, held = append(ratios, c.errors/c.baseline), append(held, c.held/c.rows)
		}
	}
	b.ReportMetric(stat.GeometricMean(ratios, nil), name)
	b.ReportMetric(slices.Max(ratios), name+"-worst")
	b.ReportMetric(stat.Mean(held, nil), name+"-held")
}
