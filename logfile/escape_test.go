package logfile

import (
	"encoding/csv"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/cell"
)

func TestEscape(t *testing.T) {
	for _, text := range []string{"=cmd()", "+OK", "-ERR", "@a", "-1+2", "-inf", "=1", "\t=1", " @a", "＝1", "'=1", "''=1", "@\v"} {
		if got := Escape(text); got != "'"+text {
			t.Errorf("%q is written as %q", text, got)
		}
	}
	for _, text := range []string{"-1", "-1.5", "+2.5e-3", "-", "", "a=b", "'tis", "'", "'-1", "''"} {
		if Escape(text) != text || cell.Unescape(text) != text {
			t.Errorf("%q is written as %q, and read as %q", text, Escape(text), cell.Unescape(text))
		}
	}
}

func TestAnyTextSurvivesItsEscape(t *testing.T) {
	texts := rapid.OneOf(rapid.String(), rapid.StringMatching(`['=+@＝ \t\r1.e-]{0,5}`))
	runs, number := regexp.MustCompile(`^\s*[=+@-]\s*\S`), regexp.MustCompile(`^\s*[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\s*$`)
	rapid.Check(t, func(t *rapid.T) {
		text := texts.Draw(t, "text")
		written := Escape(text)
		if cell.Unescape(written) != text || runs.MatchString(written) && !number.MatchString(written) {
			t.Fatalf("%q is written as %q, and read as %q", text, written, cell.Unescape(written))
		}
	})
}

func TestARecordIsEscapedUnlessExact(t *testing.T) {
	for exact, want := range map[bool][][]string{
		false: {{"episode", "'@do", "'+5V", "x", "truncated"}, {"'=one", "'-v", "''=1", "-1.5", "false"}},
		true:  {{"episode", "@do", "+5V", "x", "truncated"}, {"=one", "-v", "'=1", "-1.5", "false"}},
	} {
		var log strings.Builder
		w := must(NewWriter(&log, experience.Layout{Inputs: []string{"@do"}, Outputs: []string{"+5V", "x"}}))
		w.Exact = exact
		must(0, w.Write(experience.Step{Episode: "=one", Inputs: []string{"-v"}, Outputs: []string{"'=1", "-1.5"}}))
		must(0, w.Flush())
		if got := must(csv.NewReader(strings.NewReader(log.String())).ReadAll()); !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("with Exact %t:\n%s", exact, &log)
		}
	}
}

func TestOnlyCSVIsUnescaped(t *testing.T) {
	for log, want := range map[string]string{"reply\n'=1\n": "=1", `{"reply": "'=1"}`: "'=1"} {
		if got := must(must(Open(strings.NewReader(log), "log", Options{})).Read()).Outputs[0]; got != want {
			t.Errorf("%q is read as %q", log, got)
		}
	}
}

func TestAModelThatKeptTheApostrophesStillReadsItsLog(t *testing.T) {
	r := must(OpenAs(strings.NewReader("'+5V\n'=1\n''=2\n'=3\n"), "log", experience.Layout{Outputs: []string{"'+5V"}}))
	r.Expect(func(string) []string { return []string{"'=1", "''=2"} })
	for _, want := range []string{"'=1", "''=2", "=3"} {
		if got := must(r.Read()).Outputs[0]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
