package learn_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/learn"
	"github.com/piaget/piaget/internal/learn/learntest"
	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/rule"
)

func TestTheClockComesFromTheStepsAndOutlastsMemory(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for name, test := range map[string]struct {
		interval func(i int) float64
		want     rule.Clock
	}{
		"regular":   {func(int) float64 { return 60 }, rule.Clock{Period: 60}},
		"gaps":      {func(i int) float64 { return 60 + 600*float64(i%400/399) }, rule.Clock{Period: 60, Gaps: 3}},
		"irregular": {func(int) float64 { return random.ExpFloat64() }, rule.Clock{}},
	} {
		log, now := learntest.Door(1500, 1, false), 0.0
		for i := range log.Steps {
			now += test.interval(i)
			log.Steps[i].Time, log.Steps[i].Last = experience.Time{Seconds: now, Clock: experience.Plain}, false
		}
		var file strings.Builder
		if err := log.Feed(t, log.Learner(t, learn.Options{Memory: 500, MaxHidden: -1})).Write(&file); err != nil {
			t.Fatal(err)
		}
		m, err := model.Parse(name, []byte(file.String()))
		if err != nil {
			t.Fatal(err)
		}
		if got := m.Explain().Clock; got == nil || *got != test.want {
			t.Errorf("%s: the clock is %#v, want %#v", name, got, test.want)
		}
	}
}
