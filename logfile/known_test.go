package logfile

import (
	"strings"
	"testing"
)

func reopen(t *testing.T, log string, options Options) *Reader {
	t.Helper()
	r, err := OpenAs(strings.NewReader(log), "log.csv", open(t, log, options).Layout())
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestIgnoredColumnsStayIgnored(t *testing.T) {
	const log = "session,action,lamp,terminated\n1,a,on,true\n2,b,off,soon\n"
	options := Options{Ignore: []string{"session", "term*"}}
	for _, r := range []*Reader{open(t, log, options), reopen(t, log, options)} {
		wantSteps(t, r, "2  a>on", "3  b>off")
		wantNotes(t, r)
	}
}

func TestCheck(t *testing.T) {
	const log = "run,key,s1,s2,note\n1,a,on,off,x\n"
	learned := Options{Episode: "run", Inputs: []string{"key"}, Outputs: []string{"*"}, Ignore: []string{"note"}}
	for _, c := range []struct {
		options Options
		want    string
	}{
		{Options{}, ""},
		{learned, ""},
		{Options{Outputs: []string{"S*"}}, ""},
		{Options{Inputs: []string{"key", "s1"}}, `--inputs names column "s1"`},
		{Options{Inputs: []string{"*"}}, `--inputs names column "s1"`},
		{Options{Outputs: []string{"s1"}}, `--outputs lacks the model's output "s2"`},
		{Options{Time: "run"}, `--time names column "run"`},
		{Options{Ignore: []string{"colour"}}, "matches no column"},
		{Options{SeenBefore: true}, "without --seen-before"},
	} {
		err := reopen(t, log, learned).Check(c.options)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %q", c.options, err, c.want)
		}
	}
}
