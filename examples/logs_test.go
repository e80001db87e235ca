// Package examples holds the example logs and adapters, and tests that they are what their notes say.
package examples

import (
	"bytes"
	"flag"
	"io"
	"os"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/logfile"
)

var update = flag.Bool("update", false, "write the example logs afresh")

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func learn(t *testing.T, text []byte) *piaget.Model {
	t.Helper()
	log, err := logfile.Open(bytes.NewReader(text), "log", logfile.Options{})
	check(t, err)
	learner, err := piaget.NewLearner(log.Layout(), piaget.Options{})
	check(t, err)
	for step, err := log.Read(); err != io.EOF; step, err = log.Read() {
		check(t, err)
		check(t, learner.Observe(t.Context(), step))
	}
	learner.EndEpisodes()
	return learner.Model(t.Context())
}

func TestLogsAreWhatTheirGeneratorsMake(t *testing.T) {
	for name, want := range map[string][]byte{
		"door.csv": doorLog(), "boiler.csv": usualBoiler.log(), "boiler-today.csv": faultyBoiler.log(), "boiler-retuned.csv": retunedBoiler.log(),
		"boiler-export.csv": exported(firstDay.log()),
		"shop.log":          usualShop.log(), "shop-today.log": faultyShop.log(),
		"press.csv": usualPress.log(), "press-today.csv": faultyPress.log(), "press-retuned.csv": tunedPress.log(),
	} {
		if *update {
			check(t, os.WriteFile(name, want, 0o644))
		}
		log, err := os.ReadFile(name)
		check(t, err)
		if !bytes.Equal(bytes.ReplaceAll(log, []byte("\r"), nil), want) {
			t.Errorf("%s is out of date; run go test ./examples -update", name)
		}
	}
}
