package logfile

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/piaget/piaget/experience"
)

func TestWrittenStepsReadBack(t *testing.T) {
	symbol := rapid.OneOf(rapid.Just(""), rapid.StringMatching(`[a-cé"#,;'=+@-]([a-c0-9 \t\n",;'=-]{0,6}[a-c",;'=])?`))
	number := rapid.SampledFrom([]string{"", "0", "-1", "2.5", "1.125"})
	rapid.Check(t, func(t *rapid.T) {
		layout := experience.Layout{
			Inputs:  rapid.SampledFrom([][]string{{"action"}, {"move", "turn, fast"}, {"+x", "'=y"}, nil}).Draw(t, "inputs"),
			Outputs: rapid.SampledFrom([][]string{{"seen"}, {"@seen", "'tis"}, {"a;b", "c", "reward", "terminated"}}).Draw(t, "outputs"),
		}
		var log strings.Builder
		w, err := NewWriter(&log, layout)
		if err != nil {
			t.Fatal(err)
		}
		want := make([]experience.Step, rapid.IntRange(1, 30).Draw(t, "steps"))
		for i := range want {
			step := experience.Step{Episode: symbol.Draw(t, "episode"), Last: rapid.Bool().Draw(t, "last"), Inputs: []string{}}
			for range layout.Inputs {
				step.Inputs = append(step.Inputs, symbol.Draw(t, "input"))
			}
			for _, name := range layout.Outputs {
				values := symbol
				switch name {
				case experience.Reward:
					values = number
				case experience.Terminated:
					values = rapid.SampledFrom([]string{"", "false", strconv.FormatBool(step.Last)})
				}
				step.Outputs = append(step.Outputs, values.Draw(t, name))
			}
			if err := w.Write(step); err != nil {
				t.Fatal(err)
			}
			end := slices.Index(layout.Outputs, experience.Terminated)
			step.Truncated = step.Last && (end < 0 || step.Outputs[end] != "true")
			want[i] = step
		}
		if err := w.Flush(); err != nil {
			t.Fatal(err)
		}

		var options Options
		if len(layout.Inputs) > 1 {
			options.Inputs = layout.Inputs
		}
		r, err := Open(strings.NewReader(log.String()), "log.csv", options)
		if err != nil {
			t.Fatal(err)
		}
		got, err := readAll(r)
		for i := range got {
			got[i].Line = 0
		}
		if err != nil || !reflect.DeepEqual(got, want) || !slices.Equal(r.Layout().Columns(), layout.Columns()) {
			t.Fatalf("%q\n got %+v, error %v\nwant %+v", log.String(), got, err, want)
		}
	})
}

func TestWriterRefusesWhatCannotBeReadBack(t *testing.T) {
	for _, outputs := range [][]string{nil, {"Episode"}, {"truncated"}, {"x", "X"}} {
		if _, err := NewWriter(new(strings.Builder), experience.Layout{Outputs: outputs}); err == nil {
			t.Errorf("outputs %q were accepted", outputs)
		}
	}
	w, _ := NewWriter(new(strings.Builder), experience.Layout{Outputs: []string{"x"}})
	if err := w.Write(experience.Step{}); err == nil {
		t.Error("a step without its output was accepted")
	}
}
