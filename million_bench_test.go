package piaget_test

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/internal/par"
	"github.com/piaget/piaget/logfile"
)

// sensorPairs writes minute rows of 25 readings that wander, half of them with the day, and 25 that follow those.
func sensorPairs(rows int, seed uint64) []byte {
	rng, wander, text := rand.New(rand.NewPCG(seed, 0)), make([]float64, 25), []byte("time")
	for i := range wander {
		text = fmt.Appendf(text, ",a%d,b%[1]d", i)
	}
	for row := range rows {
		text = monday.Add(time.Duration(row)*time.Minute).AppendFormat(append(text, '\n'), time.DateTime)
		for i := range wander {
			wander[i] += 0.3*rng.NormFloat64() - 0.02*wander[i]
			a := 50 + wander[i] + amount(i%2 == 1, 3*math.Sin(float64(row)*math.Pi/720))
			text = strconv.AppendFloat(append(text, ','), a, 'f', 2, 64)
			text = strconv.AppendFloat(append(text, ','), 0.4*a+3+0.05*rng.NormFloat64(), 'f', 3, 64)
		}
	}
	return text
}

// BenchmarkMillionRows learns from a million rows of 50 measurements and checks another, from CSV as the command does.
func BenchmarkMillionRows(b *testing.B) {
	const rows = 1_000_000
	pipe := func(log *logfile.Reader, take func(piaget.Step) error) {
		if err := par.Pipe(par.Rows(50), log.ReadInto, func(step *piaget.Step) error { return take(*step) }); err != io.EOF {
			b.Fatal(err)
		}
	}
	train, test := sensorPairs(rows, 1), sensorPairs(rows, 2)
	var learning, checking time.Duration
	incidents := 0
	for b.Loop() {
		start := time.Now()
		log := must(logfile.Open(bytes.NewReader(train), "train", logfile.Options{}))
		learner := must(piaget.NewLearner(log.Layout(), piaget.Options{}))
		pipe(log, func(step piaget.Step) error { return learner.Observe(b.Context(), step) })
		model := learner.Model(b.Context())
		learning = time.Since(start)

		checker := must(model.Checker(piaget.CheckOptions{}))
		incidents = 0
		pipe(must(logfile.OpenAs(bytes.NewReader(test), "test", model.Layout())), func(step piaget.Step) error {
			over, err := checker.Check(step)
			incidents += len(over)
			return err
		})
		incidents += len(checker.End())
		checking = time.Since(start) - learning
	}
	b.ReportMetric(learning.Seconds(), "s-to-learn")
	b.ReportMetric(checking.Seconds(), "s-to-check")
	b.ReportMetric(float64(incidents), "incidents")
}
