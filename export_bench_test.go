package piaget_test

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/logfile"
)

// A thermostatTag is the temperature of a thermostat if its number is even, and otherwise the heater.
type thermostatTag struct {
	number int
	rng    *rand.Rand
	temp   float64
	on     bool
}

// appendRow moves on a minute.
func (t *thermostatTag) appendRow(row []byte, stamp string) []byte {
	t.temp += 0.03*t.rng.NormFloat64() - 0.2
	if t.on {
		t.temp += 0.5
	}
	t.on = t.temp < 18 || t.on && t.temp <= 22
	row = strconv.AppendInt(append(append(row, stamp...), ",tag"...), int64(t.number), 10)
	switch {
	case t.number%2 == 0:
		return append(strconv.AppendFloat(append(row, ','), t.temp, 'f', 2, 64), '\n')
	case t.on:
		return append(row, ",1\n"...)
	}
	return append(row, ",0\n"...)
}

// writeYear writes a row for each tag and minute.
func writeYear(to io.Writer, tags, minutes int, byTag bool) {
	w, start := bufio.NewWriter(to), time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)
	defer w.Flush()
	var all []*thermostatTag
	for i := range tags {
		all = append(all, &thermostatTag{number: i, rng: rand.New(rand.NewPCG(uint64(i/2), 0)), temp: 20})
	}
	var stamps []string
	for i := range minutes {
		stamps = append(stamps, start.Add(time.Duration(i)*time.Minute).Format(time.RFC3339))
	}
	fmt.Fprintln(w, "time,tag,value")
	for i := range tags * minutes {
		tag, minute := i%tags, i/tags
		if byTag {
			tag, minute = i/minutes, i%minutes
		}
		w.Write(all[tag].appendRow(w.AvailableBuffer(), stamps[minute]))
	}
}

// BenchmarkYearOfTags learns from 26 million rows. MB-peak is all that the process has had from the system so far.
func BenchmarkYearOfTags(b *testing.B) {
	const tags, minutes = 50, 365 * 24 * 60
	for _, order := range []string{"by time", "by tag"} {
		b.Run(order, func(b *testing.B) {
			for b.Loop() {
				from, to := io.Pipe()
				go func() {
					writeYear(to, tags, minutes, order == "by tag")
					to.Close()
				}()
				log := must(logfile.Open(from, "year", logfile.Options{}))
				b.ReportMetric(b.Elapsed().Seconds(), "s-to-pivot")
				learner := must(piaget.NewLearner(log.Layout(), piaget.Options{}))
				for step, err := log.Read(); err != io.EOF; step, err = log.Read() {
					must(0, learner.Observe(b.Context(), must(step, err)))
				}
				e := learner.Model(b.Context()).Explain()
				if e.Steps != minutes || len(e.Controls) != tags/2 {
					b.Errorf("%d steps gave %d controls", e.Steps, len(e.Controls))
				}
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys)/1e6, "MB-peak")
		})
	}
}
